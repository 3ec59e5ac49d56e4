//go:build !amd64

package statements

func (l linear) applyThrice(y, x []float32, stride int) { l.applyAt(y, x, 3, stride) }
