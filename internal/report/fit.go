package report

import (
	"encoding/json"
	"slices"
)

// maxDataBytes leaves room for the scripts in a page of under 5 MB, which any mailbox takes.
const maxDataBytes = 4_600_000

// encode returns d as JSON, less as much detail as it must. The leading themes' quotes are the last to go.
func encode(d Data) ([]byte, error) {
	encoded, err := json.Marshal(d)
	if err != nil || len(encoded) <= maxDataBytes {
		return encoded, err
	}
	d = Data{} // a copy, to leave the caller's alone
	if err := json.Unmarshal(encoded, &d); err != nil {
		return nil, err
	}
	inFacets := func(cut func(*Scope)) func() {
		return func() {
			for _, facet := range d.Facets {
				for i := range facet.Values {
					cut(&facet.Values[i])
				}
			}
		}
	}
	cuts := []func(){
		inFacets(func(s *Scope) { s.thinItems(100, 0); s.thinFindings(20, 3) }),
		func() { d.Corpus.thinItems(30, 2); d.Corpus.thinFindings(maxThemes, 6) },
		inFacets(func(s *Scope) { s.thinItems(0, 1); s.thinItems(30, 0); s.thinFindings(0, 2) }),
		func() { d.Corpus.thinItems(30, 1); d.Corpus.thinFindings(maxThemes, 4) },
		func() { d.Corpus.thinItems(400, 0) },
		inFacets(func(s *Scope) { s.thinItems(10, 0); s.thinFindings(0, 1) }),
		func() { d.Corpus.thinItems(200, 0); d.Corpus.thinFindings(100, 4) },
		inFacets(func(s *Scope) { s.Items = firstOf(s.Items, 250) }),
		func() { d.Corpus.thinItems(50, 0) },
		inFacets(func(s *Scope) { s.Items = firstOf(s.Items, 50); s.thinFindings(0, 0) }),
	}
	for i := 0; err == nil && len(encoded) > maxDataBytes; i++ {
		if i < len(cuts) {
			cuts[i]()
		} else if !d.halve() {
			break
		}
		encoded, err = json.Marshal(d)
	}
	return encoded, err
}

// thinItems leaves so many quotes on each topic to all but the first n items.
func (s *Scope) thinItems(n, quotes int) {
	for _, item := range s.Items[min(n, len(s.Items)):] {
		for i := range item.Findings {
			item.Findings[i].Quotes = firstOf(item.Findings[i].Quotes, quotes)
		}
	}
}

// thinFindings leaves so many quotes to all but the leads and the n largest themes. With none left, their trends go too.
func (s *Scope) thinFindings(n, quotes int) {
	leads := s.Leads.All()
	for i := range s.Findings {
		if f := &s.Findings[i]; f.Key.isTheme() && n > 0 {
			n--
		} else if !slices.Contains(leads, f.Key) {
			if f.Quotes = firstOf(f.Quotes, quotes); quotes == 0 {
				f.Monthly, f.Items, f.Opinions = nil, nil, nil
			}
		}
	}
}

// halve is the last resort, and reports whether anything was left to cut.
func (d *Data) halve() bool {
	switch last := len(d.Facets) - 1; {
	case len(d.Corpus.Items) > 250 || last < 0 && len(d.Corpus.Items) > 10:
		d.Corpus.Items = d.Corpus.Items[:len(d.Corpus.Items)/2]
	case last >= 0 && len(d.Facets[last].Values) > 1:
		d.Facets[last].Values, d.Facets[last].Others = d.Facets[last].Values[:len(d.Facets[last].Values)/2], true
	case last >= 0:
		d.Facets = d.Facets[:last]
	default:
		leads := d.Corpus.Leads.All()
		thick := slices.ContainsFunc(d.Corpus.Findings, func(f Finding) bool { return len(f.Quotes) > 0 && !slices.Contains(leads, f.Key) })
		d.Corpus.thinFindings(0, 0)
		return thick
	}
	return true
}
