//go:build !linux

package stage

import "os"

func widenPipe(*os.File) {}

func preferHugePages() {}
