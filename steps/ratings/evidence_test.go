package ratings

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"aspectmill/internal/aspe"
	"aspectmill/steps/shard"
)

func TestAPersonsNameIsNoReason(t *testing.T) {
	model := aspe.Model{Aspects: []aspe.Aspect{{Name: "room"}, {Name: "maria gonzalez"}, {Name: "front desk"}, {Name: "doctor"}}}
	assert.Equal(t, []string{"doctor", "front desk", "room"}, newKnownAspects(model, 64).Names)
}

func TestAWordOfALaterNightCountsForItsAspect(t *testing.T) {
	known := newKnownAspects(aspe.Model{Aspects: []aspe.Aspect{{Name: "battery"}}}, 64)
	_, counts := known.opinion(shard.Pair{Lemma: "akku", Mention: aspe.Mention{Name: "battery"}})
	assert.True(t, counts)
}
