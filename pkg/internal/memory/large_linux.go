package memory

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Large is make for big slices of numbers. It asks for huge pages, since faulting
// small ones in can take longer than the arithmetic that fills them.
func Large[T any](n int) []T {
	const hugePage = 2 << 20
	items := make([]T, n)
	if size := uintptr(n) * unsafe.Sizeof(items[0]); size >= hugePage {
		// A refusal only leaves the small pages.
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&items[0])), size), unix.MADV_HUGEPAGE)
	}
	return items
}
