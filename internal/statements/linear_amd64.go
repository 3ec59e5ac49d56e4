package statements

import "github.com/viterin/vek/vek32"

var accelerated = vek32.Info().Acceleration

// applyThrice is applyInto at three places in x, stride apart, which reads each weight only once.
func (l linear) applyThrice(y, x []float32, stride int) {
	out := len(l.bias)
	if !accelerated || l.in%32 != 0 {
		l.applyAt(y, x, 3, stride)
		return
	}
	_, _, _ = y[3*out-1], x[2*stride+l.in-1], l.rows[out*l.in-1]
	applyThriceAVX2(&y[0], &x[0], &l.rows[0], &l.bias[0], l.in, out, stride)
}

//go:noescape
func applyThriceAVX2(y, x, rows, bias *float32, in, out, stride int)
