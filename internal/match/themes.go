package match

import (
	"slices"

	"github.com/cespare/xxhash/v2"
)

// Theme is the hash of a theme's id. It is odd for a problem or a request.
type Theme uint32

// ThemeOf returns the Theme with an id.
func ThemeOf(id string, complaint bool) Theme {
	theme := Theme(xxhash.Sum64String(id)) &^ 1
	if complaint {
		theme++
	}
	return theme
}

func (t Theme) complaint() bool { return t&1 == 1 }

// Themes counts an owner's reviews by theme, in order of theme.
type Themes []ThemeCount

// ThemeCount is how many reviews have a theme.
type ThemeCount struct {
	Theme   Theme
	Reviews int32
}

// find is written out, since a ranking calls it hundreds of times.
func (t Themes) find(theme Theme) (int, bool) {
	low, high := 0, len(t)
	for low < high {
		if middle := (low + high) / 2; t[middle].Theme < theme {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(t) && t[low].Theme == theme
}

// Add counts a review with the theme.
func (t *Themes) Add(theme Theme) {
	i, found := t.find(theme)
	if !found {
		*t = slices.Insert(*t, i, ThemeCount{Theme: theme})
	}
	(*t)[i].Reviews++
}

func (t Themes) reviews(theme Theme) int32 {
	if i, found := t.find(theme); found {
		return t[i].Reviews
	}
	return 0
}

// ThemeName is a theme as the run published it.
type ThemeName struct {
	Theme    Theme
	ID, Name string
}
