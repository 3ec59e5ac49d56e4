package serve

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/apre/bias"
	"aspectmill/internal/apre/ratings"
)

var (
	head  = Head{Bias: []float32{-1}, Output: []float32{0.5}}
	model = &Model{
		Aspects: []string{"battery", "price", "strap"},
		Base:    bias.Base{Stars: 4, Interaction: -0.5, Scale: ratings.Scale{Min: 1, Max: 5}},
		Heads:   Heads{Implicit: head, Explicit: head, Gamma: []float32{2, 1, 1}},
	}
	ann = Owner{
		Profile: &Profile{
			ID: "ann", Reviews: 3, Bias: bias.Bias{Offset: 0.3, Lean: 0.2}, Implicit: []float32{1}, Reviewed: []string{"item3"},
			Aspects: []Trait{{Aspect: 0, Tally: Tally{2, 0, 2}, Hidden: []float32{1}}, {Aspect: 2, Tally: Tally{1, 1, 0}, Alone: 0.01}},
		},
		Quotes: []Quote{{Aspect: 0, Polarity: -1, Text: "Dead battery."}},
	}
	radio = Owner{
		Profile: &Profile{
			ID: "radio", Reviews: 9, Bias: bias.Bias{Offset: 0.4, Lean: 0.5}, Implicit: []float32{0.2},
			Aspects: []Trait{{Aspect: 0, Tally: Tally{5, 4, 1}, Hidden: []float32{0.6}, Credit: 0.25}, {Aspect: 1, Tally: Tally{3, 0, 3}, Credit: -0.1}},
		},
		Quotes: []Quote{{Aspect: 0, Polarity: -1, Text: "Weak battery."}, {Aspect: 0, Polarity: 1, Text: "Great battery."}},
	}
)

func TestExplanationAddsUp(t *testing.T) {
	e := model.Explain(ann, radio)
	assert.InDelta(t, 4+0.3+0.4+(0.1-0.05)+0.6+0.01, e.Unclamped, 1e-6)
	assert.Equal(t, 5.0, e.Rating)
	assert.InDelta(t, 0.25, e.ItemBias, 1e-6)
	sum := e.Base + e.UserBias + e.ItemBias + e.Implicit
	var aspects []string
	for _, reason := range e.Aspects {
		sum, aspects = sum+reason.Contribution, append(aspects, reason.Aspect)
	}
	assert.InDelta(t, e.Unclamped, sum, 1e-9)
	require.Equal(t, []string{"battery", "price", "strap"}, aspects)
	assert.Equal(t, []string{"Dead battery."}, e.Aspects[0].UserQuotes)
	assert.Equal(t, []string{"Great battery.", "Weak battery."}, e.Aspects[0].ItemQuotes, "the quotes that bear the contribution out come first")
	assert.True(t, e.Aspects[1].Supported())
	assert.False(t, e.Aspects[2].Supported(), "no reviewer of the item spoke of its strap")
}

func TestNewOwnersAreRatedFromWhatIsKnown(t *testing.T) {
	stranger := &Profile{ID: "new"}
	assert.Equal(t, Prediction{"new", "new", 4, true}, model.Predict(stranger, stranger))
	assert.Equal(t, Prediction{"new", "radio", 4.4, true}, model.Predict(stranger, radio.Profile))
	assert.InDelta(t, 4.31, model.Predict(ann.Profile, stranger).Rating, 1e-6)
	assert.True(t, model.Predict(ann.Profile, stranger).Cold)
	assert.False(t, model.Predict(ann.Profile, radio.Profile).Cold)
}

func TestRecommendRanksUnreviewedItemsBeforeClamping(t *testing.T) {
	var items []*Profile
	for _, i := range []int{4, 0, 3, 2, 1} {
		items = append(items, &Profile{ID: fmt.Sprint("item", i), Bias: bias.Bias{Offset: float64(1 + min(i, 2))}})
	}
	ids := func(top int) (ids []string) {
		for _, item := range model.Recommend(ann.Profile, items, top) {
			ids = append(ids, item.ID)
		}
		return ids
	}
	assert.Equal(t, []string{"item2"}, ids(1))
	assert.Equal(t, []string{"item2", "item4", "item1"}, ids(3))
	assert.Len(t, ids(10), 4)
}

func TestPraiseThatMovesNoStarsIsNotAReason(t *testing.T) {
	plain := Owner{&Profile{ID: "plain", Aspects: []Trait{{Aspect: 1, Tally: Tally{1, 1, 0}}, {Aspect: 2, Tally: Tally{4, 3, 1}}}}, []Quote{{Aspect: 2, Polarity: 1, Text: "Soft strap."}}}
	stranger := Owner{Profile: &Profile{ID: "new"}}
	r := model.Justify(stranger, plain, 1)
	assert.Empty(t, r.Reasons)
	assert.Equal(t, []string{"Soft strap."}, r.Praised.ItemQuotes)
	assert.Nil(t, model.Justify(stranger, radio, 1).Praised)
}
