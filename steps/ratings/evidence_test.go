package ratings

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"aspectmill/internal/aspe"
)

func TestAPersonsNameIsNoReason(t *testing.T) {
	model := aspe.Model{Aspects: []aspe.Aspect{{Name: "room"}, {Name: "maria gonzalez"}, {Name: "front desk"}, {Name: "doctor"}}}
	assert.Equal(t, []string{"doctor", "front desk", "room"}, newKnownAspects(model, 64).Names)
}
