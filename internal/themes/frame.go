package themes

import (
	"math"

	"github.com/viterin/vek/vek32"

	"aspectmill/internal/statements"
)

// These are cosines, for a large corpus. They were chosen by reading themes: lower ones join two reasons that share
// a noun, and higher ones split one reason by its wording.
const (
	strictLink = 0.56
	strictFit  = 0.7
	strictSame = 0.8
	mostSlack  = 0.08
)

// backgroundShare is under 1 because, where one reason fills the corpus, it is most of the mean.
const backgroundShare = 0.6

// Frame is how a corpus's statements of one kind are compared.
type Frame struct {
	// Background is what they all have in common, such as being about an app. It is taken from each vector, so that
	// what is left tells reasons apart. It is empty for a few statements.
	Background []float32
	// Slack lowers every floor for a small corpus, where a reason's few wordings lie far apart with none between them.
	Slack float32
}

func newFrame(all []*Statement) (f Frame) {
	const fewest, halfTrust = 30, 200 // statements
	const small, large = 200, 5000
	smallness := math.Log(large/float64(len(all)+1)) / math.Log(large/small)
	f.Slack = mostSlack * float32(max(0, min(1, smallness)))
	if len(all) >= fewest {
		f.Background = make([]float32, statements.Dimensions)
		for _, s := range all {
			vek32.Add_Inplace(f.Background, s.Vector.Floats())
		}
		vek32.MulNumber_Inplace(f.Background, backgroundShare/float32(len(all)+halfTrust))
	}
	return f
}

// linkFloor is the least cosine between the statements of a cluster, on average.
func (f Frame) linkFloor() float32 { return strictLink - f.Slack }

// fitFloor is the least cosine between a statement and its theme's centre.
func (f Frame) fitFloor() float32 { return strictFit - f.Slack }

// sameReason is the cosine from which two centres are one theme.
func (f Frame) sameReason() float32 { return strictSame - f.Slack }

// place returns a vector's direction from the background.
func (f Frame) place(v statements.Vector) []float32 {
	at := v.Floats()
	if len(f.Background) > 0 {
		vek32.Sub_Inplace(at, f.Background)
	}
	return normalise(at)
}

func (f Frame) placeName(theme Theme) []float32 {
	if len(theme.NameAt) > 0 {
		return theme.NameAt
	}
	return f.embed(theme.Name)
}

func (f Frame) embed(s string) []float32 { return f.place(statements.Shipped().Embed(s)) }
