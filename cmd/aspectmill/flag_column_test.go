package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/internal/reviews"
)

func TestOnlyTheTextCanHaveSeveralColumns(t *testing.T) {
	var options reviews.Options
	flag := columnFlag{&options}
	for _, typed := range []string{"text=pros", "text=cons,time=", "item=Article, no."} {
		require.NoError(t, flag.Set(typed))
	}
	require.Equal(t, reviews.Options{Columns: map[string]string{"text": "pros", "time": "", "item": "Article, no."}, MoreText: []string{"cons"}}, options)
	require.ErrorContains(t, flag.Set("item=sku"), "only the text")
}
