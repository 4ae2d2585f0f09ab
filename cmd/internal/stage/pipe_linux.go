package stage

import (
	"os"

	"golang.org/x/sys/unix"
)

// widenPipe lets two stages run side by side for a megabyte, not 64 kB. It fails harmlessly on what is not a pipe.
func widenPipe(f *os.File) { _, _ = unix.FcntlInt(f.Fd(), unix.F_SETPIPE_SZ, 1<<20) }
