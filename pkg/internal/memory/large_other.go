//go:build !linux

package memory

// Large is make for big slices of numbers.
func Large[T any](n int) []T { return make([]T, n) }
