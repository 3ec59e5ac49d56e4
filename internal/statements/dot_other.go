//go:build !amd64

package statements

func dot(v, w *Vector) int32 { return dotPlain(v, w) }
