package report_test

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/aspe"
	"aspectmill/internal/nlp/text"
	"aspectmill/internal/platform/columnar"
	"aspectmill/internal/report"
	"aspectmill/internal/testbed/demo"
)

// mine gives each review the pairs that the rules find in its text.
func mine(reviews []report.Review, texts []string) []report.Review {
	for i, source := range texts {
		doc := text.Analyze(source)
		for _, p := range (aspe.Model{Settings: aspe.DefaultSettings()}).Pairs(aspe.Candidates(doc)) {
			screen, sentence := report.NewScreen(source, reviews[i].UserID), doc.Sentences[p.Sentence].Span
			reviews[i].Pairs = append(reviews[i].Pairs, report.Pair{
				Mention: p.Mention(), Term: p.Term, Quotability: p.Quotability(sentence.In(source)), Place: [2]int32{0, p.Sentence},
				Sentence: screen.Quotable(sentence), AspectSpan: p.AspectSpan.Within(sentence), OpinionSpan: p.OpinionSpan.Within(sentence),
				PersonalAspect: screen.Touch(p.AspectSpan), PersonalOpinion: screen.Touch(p.OpinionSpan),
			})
		}
	}
	return reviews
}

var demoReviews = sync.OnceValue(func() []report.Review {
	var reviews []report.Review
	var texts []string
	for r := range demo.Reviews(1000, 1) {
		reviews = append(reviews, report.Review{
			ID: r.ID, UserID: r.UserID, ItemID: r.ItemID, ItemName: r.ItemName, Rating: new(float64(r.Rating)), Time: r.Time, Kept: []string{r.Brand},
		})
		texts = append(texts, r.Text)
	}
	return mine(reviews, texts)
})

// merged makes a piece of each part, passes it through the store's encoding, and merges them.
func merged[Part, Piece any](parts []Part, makePiece func(Part) Piece, merge func(*Piece, Piece)) (sum Piece) {
	for _, part := range parts {
		stored, err := columnar.Encode([]Piece{makePiece(part)})
		if err != nil {
			panic(err)
		}
		pieces, err := columnar.Decode[Piece](stored)
		if err != nil {
			panic(err)
		}
		merge(&sum, pieces[0])
	}
	return sum
}

// tables stands in for aspects and item_aspects.
func tables(reviews []report.Review) (listed []report.Listed, items report.Items) {
	items = report.Items{}
	tallies := map[[2]string]*aspe.Tally{} // by item, or "all", and aspect
	for _, r := range reviews {
		items.Add(r)
		for _, p := range r.Pairs {
			for _, key := range [][2]string{{r.ItemID, p.Name}, {"all", p.Name}} {
				tallies[key] = cmp.Or(tallies[key], &aspe.Tally{})
				tallies[key].Add(p.Mention)
			}
		}
	}
	for key, t := range tallies {
		mentions, positive, negative := int(t.Mentions), int(t.Positive), int(t.Negative)
		if key[0] == "all" {
			impact := &report.Impact{Stars: 0.5, Low: 0.3, High: 0.7}
			listed = append(listed, report.Listed{Name: key[1], Mentions: mentions, Positive: positive, Negative: negative, Impact: impact, Opinions: t.Opinions})
		} else if item := items[key[0]]; item != nil {
			item.Aspects = append(item.Aspects, report.ItemAspect{Name: key[1], Mentions: mentions, Positive: positive, Negative: negative})
		}
	}
	return listed, items
}

// outline and counts work as the stages do, on the reviews in so many shares.
func outline(reviews []report.Review, shares int, columns ...string) *report.Outline {
	listed, items := tables(reviews)
	b := report.NewOutline(columns, merged(split(reviews, shares), func(share []report.Review) (overview report.Overview) {
		for _, r := range share {
			overview.Add(r)
		}
		return overview
	}, (*report.Overview).Merge), listed)
	b.SetItems(merged(split(slices.Collect(maps.Values(items)), shares), func(share []*report.Item) report.Comparison {
		partition := report.Items{}
		for _, item := range share {
			partition[item.ID] = item
		}
		return b.Compare(partition)
	}, (*report.Comparison).Merge))
	return b
}

func counts(b *report.Outline, reviews []report.Review, shares int) *report.Details {
	return new(merged(split(reviews, shares), func(share []report.Review) report.Details {
		t := b.NewDetails()
		for _, r := range share {
			b.Add(t, r)
		}
		return *t
	}, (*report.Details).Merge))
}

func split[T any](all []T, n int) [][]T {
	shares := make([][]T, n)
	for i, value := range all {
		shares[i%n] = append(shares[i%n], value)
	}
	return shares
}

func buildIn(shares int, reviews []report.Review, columns ...string) report.Data {
	b := outline(reviews, shares, columns...)
	d := b.Data(counts(b, reviews, shares))
	d.Input.Reviews, d.Input.Taken = len(reviews), len(reviews)
	return d
}

func build(reviews []report.Review, columns ...string) report.Data {
	return buildIn(2, reviews, columns...)
}

func render(t *testing.T, d report.Data) string {
	t.Helper()
	var page bytes.Buffer
	require.NoError(t, report.Render(&page, d))
	return page.String()
}

func aspect(t *testing.T, scope report.Scope, name string) report.Aspect {
	t.Helper()
	i := slices.IndexFunc(scope.Aspects, func(a report.Aspect) bool { return a.Name == name })
	require.GreaterOrEqual(t, i, 0, "no aspect %q", name)
	return scope.Aspects[i]
}

// shop has a good item and a bad one, of two brands. Its last review is a copy.
func shop() []report.Review {
	var reviews []report.Review
	var texts []string
	add := func(n int, item, brand string, month time.Month, stars float64, words string) {
		for range n {
			reviews = append(reviews, report.Review{
				ID: fmt.Sprint(len(reviews)), ItemID: item, ItemName: "The " + item, Kept: []string{brand},
				Rating: &stars, Time: time.Date(2024, month, 5, 0, 0, 0, 0, time.UTC),
			})
			texts = append(texts, words)
		}
	}
	add(4, "good", "Acme", 1, 5, "The strap is soft and durable. The tone is great.")
	add(4, "bad", "Zeta", 3, 2, "I use it daily. The strap is flimsy. The tone is great.")
	reviews[7].Copy = true
	return mine(reviews, texts)
}

func TestCounts(t *testing.T) {
	d := build(shop(), "brand")
	assert.Equal(t, []string{"2024-01", "2024-02", "2024-03"}, d.Months)
	assert.Equal(t, []int{4, 0, 3}, d.Corpus.Monthly)
	assert.InDelta(t, 26.0/7, d.Corpus.Rating, 0.001)
	assert.Equal(t, []string{"tone", "strap"}, d.Corpus.Praised)
	assert.Equal(t, []string{"strap"}, d.Corpus.Criticised)

	strap := aspect(t, d.Corpus, "strap")
	assert.Equal(t, []int{8, 4}, []int{strap.Praise.Mentions, strap.Praise.Reviews})
	assert.Equal(t, []int{0, 0, 3}, strap.Complaint.Monthly, "the copy is left out")
	assert.Equal(t, []report.Count{{Name: "durable", Count: 4}, {Name: "soft", Count: 4}}, strap.Praise.Opinions)
	assert.Equal(t, []report.ItemScore{{ID: "bad", Name: "The bad", Negative: 4}}, strap.Complaint.Items)
	assert.Equal(t, []report.Quote{{
		Parts: []report.Part{{Text: "The "}, {Text: "strap", Role: "aspect"}, {Text: " is "}, {Text: "flimsy", Role: "opinion"}, {Text: "."}},
		Item:  "The bad", Rating: 2, Month: "2024-03",
	}}, strap.Complaint.Quotes)

	bad, acme := d.Items[0], d.Facets[0].Values[0]
	assert.Equal(t, 4, aspect(t, bad, "strap").Complaint.Mentions, "the copy counts for its item")
	assert.Equal(t, []string{"strap"}, bad.Criticised)
	assert.Empty(t, bad.Praised, "its tone is no better than the other's")
	assert.Equal(t, []string{"Zeta"}, bad.Facets)
	assert.Equal(t, "Acme", acme.Name)
	assert.Zero(t, aspect(t, acme, "strap").Complaint.Mentions)
}

func TestTheFirstQuoteHoldsTheUsualOpinion(t *testing.T) {
	texts := append(slices.Repeat([]string{"The strap is flimsy, I am sorry to say."}, 30), "The strap is horrible, I am sorry to say.")
	reviews := make([]report.Review, len(texts))
	for i := range reviews {
		reviews[i].ID = fmt.Sprint(i)
	}
	quotes := aspect(t, build(mine(reviews, texts)).Corpus, "strap").Complaint.Quotes
	assert.Equal(t, []string{texts[0], texts[30]}, []string{quotes[0].String(), quotes[1].String()})
}

func TestAChangeQuotesItsExample(t *testing.T) {
	b := outline(shop(), 2, "brand")
	b.AddChange(report.Change{ItemID: "bad", Aspect: "strap", Period: "2024-03-01/2024-03-31", After: 1}, "5")
	change := b.Data(counts(b, shop(), 3)).Changes[0]
	assert.Equal(t, []string{"The bad", "since 1 Mar 2024", "The strap is flimsy."}, []string{change.ItemName, change.Period, change.Quotes[0].String()})
	assert.Equal(t, []int{0, 0, 4}, change.Holding)
}

func TestACategoryShowsItsSurestSentencesShaded(t *testing.T) {
	const words = "Hello. The waiter was rude to us for the whole evening. The waiter came. Bread was on the table when we sat down there."
	sentence := func(part, term string, score float32) report.Sentence {
		return report.Sentence{Text: part, Category: "staff", Term: term, Score: score}
	}
	review := report.Review{ID: "1", ItemID: "bistro", Sentences: []report.Sentence{
		sentence(words[73:], "table", 0.4), sentence("The waiter came.", "waiter", 1), sentence(words[7:55], "waiter", 0.9),
	}}
	reviews := []report.Review{review}
	var d report.Data
	d.AddCategory(report.Category{Name: "staff"}, counts(outline(reviews, 1), reviews, 2), func(string) []report.Mark {
		return []report.Mark{{Span: text.Span{Start: 4, End: 10}, Attention: 0.876}}
	})
	require.Len(t, d.Categories[0].Examples, 2, "one for each term")
	assert.Equal(t, []report.Part{{Text: "The "}, {Text: "waiter", Attention: 0.88}, {Text: " was rude to us for the whole evening."}}, d.Categories[0].Examples[0].Parts)
}

func TestOrderAndSharesDoNotMatter(t *testing.T) {
	shuffled := slices.Clone(demoReviews())
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	assert.Equal(t, buildIn(1, demoReviews(), "brand"), buildIn(7, shuffled, "brand"))
}

func TestThePageGivesNobodyAway(t *testing.T) {
	reviews := []report.Review{{ID: "1", UserID: "jo_77", Kept: []string{"jo_77", "jo@example.com"}}, {ID: "2", UserID: "kim_88", Kept: []string{"", ""}}}
	mine(reviews, []string{"The strap is soft, says jo_77.", "The tone is great, so write to kim@example.com or ring 020 7946 0958."})
	page := render(t, build(reviews, "author", "contact"))
	assert.Contains(t, page, "write to [e-mail] or ring [phone].")
	for _, secret := range []string{"jo_77", "kim_88", "example.com", "7946"} {
		assert.NotContains(t, page, secret)
	}
}

func TestPersonalSentencesArePassedOver(t *testing.T) {
	texts := []string{
		"The strap is terrible, says Jane Doe, who has had it for ever so long.", "The strap is flimsy, so collect it from 42 Elm Street at once.",
		"The strap is awful, see https://shop.example/o/991?token=zq9xw for it.", "The strap is useless, and it came in order A7K-22913 last week.",
		"Marjorie Klopp was rude.", "Wrenna Tsukuda was rude.", "The strap is bad.",
	}
	reviews := make([]report.Review, len(texts))
	for i := range reviews {
		reviews[i] = report.Review{ID: fmt.Sprint(i), ItemID: "A"}
	}
	d := build(mine(reviews, texts))
	require.Len(t, d.Corpus.Aspects, 1)
	strap := d.Corpus.Aspects[0].Complaint
	assert.Equal(t, 5, strap.Reviews, "they still count")
	require.Len(t, strap.Quotes, 1)
	assert.Equal(t, "The strap is bad.", strap.Quotes[0].String())
	assert.NotRegexp(t, `(?i)jane|elm street|zq9xw|22913|klopp|tsukuda`, render(t, d))
}

func TestStrayDatesLeaveTheMonthsAlone(t *testing.T) {
	reviews, want := slices.Clone(demoReviews()), build(demoReviews(), "brand")
	for _, year := range []int{1970, 2012, 2031, 2099} {
		reviews = append(reviews, report.Review{ID: fmt.Sprint("stray", year), Kept: []string{""}, Time: time.Date(year, 1, 2, 0, 0, 0, 0, time.UTC)})
	}
	got := build(reviews, "brand")
	assert.Equal(t, want.Months, got.Months)
	assert.Equal(t, want.Corpus.Monthly, got.Corpus.Monthly)
}

func TestThePageStaysUnderFiveMegabytes(t *testing.T) {
	d := build(demoReviews(), "brand")
	d.Items[0].Name = strings.Repeat("<", 1000)
	d.Items = slices.Repeat(d.Items[:1], 1000)
	d.Facets[0].Values = slices.Repeat(d.Facets[0].Values, 100)
	assert.Less(t, len(render(t, d)), 5_000_000)
	assert.Len(t, d.Facets[0].Values, 400, "the caller's data is left alone")
}

func TestReasonsLoseTheirParticulars(t *testing.T) {
	reasons := report.Reasons{}
	for _, reason := range []string{
		`the id "1.2E+18: \"x\"" was rounded: export it as text`, `the id "3.4E+18" was rounded: export it as text`,
		"the row has 3 cells", "the text is not UTF-8", "past the limit of 4 MB",
	} {
		reasons.Add(reason)
	}
	assert.Equal(t, report.Reasons{"the id … was rounded": 2, "the row has … cells": 1, "the text is not UTF-8": 1, "past the limit of 4 MB": 1}, reasons)
}

func TestSummary(t *testing.T) {
	d := build(shop(), "brand")
	d.Input = report.Input{Reviews: 12345, Taken: 12345, Rejected: 2, Reasons: []report.Count{{Name: "the review has no text", Count: 2}}}
	d.Input.Files = []report.File{{Name: "a.csv", Layout: "CSV, text=Body"}, {Name: "b.csv", Layout: "CSV, text=Body"}}
	d.Changes = []report.Change{{ItemName: "Evil\x1b[2J\u202e\nitem", Aspect: "strap", Period: "since 1 Mar 2024", Before: 0.03, After: 0.19}}
	d.Ratings = &report.Ratings{HeldOut: 1000, Model: 0.7, Biases: 0.732, Mean: 0.8, Gain: 0.044, Margin: 0.02}
	var out strings.Builder
	require.NoError(t, report.WriteSummary(&out, d, "out/latest/report.html"))
	assert.Equal(t, `What changed
  Complaints about strap on Evil�[2J� item rose from 3% to 19% of reviews since 1 Mar 2024

Rows: 12,345 taken, 2 rejected
  a.csv: CSV, text=Body
  2 rejected: the review has no text

Most praised
  tone, in 7 reviews
    “The tone is great.”
  strap, in 4 reviews
    “The strap is soft and durable.”

Most criticised
  strap, in 3 reviews
    “The strap is flimsy.”

What costs the most stars
  strap: 0.50 stars a complaint, in 3 reviews

Rating error (MSE on 1,000 held-out ratings): 0.700; tuned biases 0.732; the mean 0.800
  Gain over tuned biases: +4.4% ± 2.0%

Report: out/latest/report.html
`, out.String())
}
