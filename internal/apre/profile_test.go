package apre

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"aspectmill/internal/apre/impact"
	"aspectmill/internal/apre/serve"
)

func TestCreditNeedsEvidence(t *testing.T) {
	costly := impact.Aspect{Complaint: impact.Effect{Stars: -1, Margin: 0.1, Share: 0.1, Reviews: 500}}
	unclear := impact.Aspect{Complaint: impact.Effect{Stars: -1, Margin: 1.2, Share: 0.1, Reviews: 5}}
	assert.InDelta(t, -(20.0-4)/(40+10), credit(serve.Tally{Complaints: 20}, costly, 40, 10), 1e-6)
	assert.Zero(t, credit(serve.Tally{Complaints: 20}, unclear, 40, 10), "the corpus does not show that it matters")
	assert.Zero(t, credit(serve.Tally{Complaints: 5}, costly, 40, 10), "as many as chance gives")
	assert.Zero(t, credit(serve.Tally{Complaints: 1}, costly, 1, 10), "one voice")
	assert.Zero(t, credit(serve.Tally{Mentions: 3}, costly, 400, 10), "nobody praised it")
}
