package reviews

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTitleAdds(t *testing.T) {
	const text = "The strap is soft and the buckle holds well."
	for title, want := range map[string]bool{
		"Great strap": true, "Five stars for comfort": true, "Soft, but...": true,
		"": false, "Five Stars": false, "4.0 out of 5 stars": false, "1 star!": false,
		"The strap is soft": false, "... soft and the buckle ...": false,
	} {
		require.Equal(t, want, TitleAdds(title, text), title)
	}
}
