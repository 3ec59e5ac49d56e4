package pos

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// With no training at all, prose's weights must already tag newswire through our features.
func TestFromProse(t *testing.T) {
	names := strings.Fields("_ NN NNS VBD VBN VB VBZ JJ RB CD")
	model, err := FromProse(names)
	require.NoError(t, err)

	var words []Word
	for word := range strings.FieldsSeq("nervous exporters quietly shipped 45 low-priced tractors") {
		words = append(words, NewWord(word))
	}
	tags := make([]uint8, len(words))
	(&Tagger{Model: model}).Tag(words, tags)
	var got []string
	for _, tag := range tags {
		got = append(got, names[tag])
	}
	assert.Equal(t, "JJ NNS RB VBD CD JJ NNS", strings.Join(got, " "))
}
