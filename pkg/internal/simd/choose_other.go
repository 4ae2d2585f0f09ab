//go:build purego || !amd64

package simd

func accelerated() []kernels { return nil }
