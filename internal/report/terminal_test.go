package report_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/internal/report"
)

func TestPrintableLinesCatchesACodeSplitBetweenWrites(t *testing.T) {
	var out strings.Builder
	w := report.PrintableLines(&out)
	for _, b := range []byte("café\x1b[2J\n\u009b2J\n") {
		_, err := w.Write([]byte{b})
		require.NoError(t, err)
	}
	require.Equal(t, "café\ufffd[2J\n\ufffd2J\n", out.String())
}
