package explorer

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"aspectmill/internal/nlp/text"
	"aspectmill/internal/report"
	"aspectmill/schemas"
)

// review is a whole review, with e-mail addresses, phone numbers and its writer's id masked.
type review struct {
	ReviewID   string        `json:"review_id"`
	ItemID     string        `json:"item_id,omitempty"`
	ItemName   string        `json:"item_name,omitempty"`
	Rating     float64       `json:"rating,omitempty"`
	Date       string        `json:"date,omitempty"`
	Title      string        `json:"title,omitempty"`
	Text       string        `json:"text"`
	TitleParts []report.Part `json:"title_parts,omitempty"` // the same words, cut at their marks
	Parts      []report.Part `json:"parts"`
	Score      float32       `json:"score,omitempty"` // in a search
}

type reviewList struct {
	Total   int      `json:"total"`
	More    bool     `json:"more,omitempty"` // a search would find more, were a later page asked for
	Reviews []review `json:"reviews"`
}

// reviews lists a page of those that pass a filter and, if one is named, have a topic.
func (s *snapshot) reviews(ctx context.Context, params url.Values) (any, error) {
	f, badFilter := s.filter(params)
	stretch, badPage := pageOf(params)
	key, err := s.named(params)
	order, known := map[string]string{"": "score DESC", "best": "score DESC", "newest": "day DESC NULLS LAST"}[params.Get("order")]
	if err = cmp.Or(badFilter, badPage, err); err != nil || !known {
		return nil, cmp.Or(err, badRequest("order is %q: use best or newest", params.Get("order")))
	}
	where, values := f.counted()
	from := fmt.Sprintf(" FROM hits WHERE topic = %d AND %s", s.number(key), where)
	if key == "" {
		from, order = " FROM facts WHERE "+where, "day DESC NULLS LAST"
	}
	var number int
	var numbers []int
	listed := reviewList{Reviews: []review{}}
	if err := cmp.Or(
		s.each(ctx, "SELECT count(*)"+from, values, nil, &listed.Total),
		s.each(ctx, "SELECT review"+from+" ORDER BY "+order+", review DESC"+stretch.String(), values, func() { numbers = append(numbers, number) }, &number),
	); err != nil {
		return nil, err
	}
	texts, err := s.read(ctx, numbers, key)
	if err != nil {
		return nil, err
	}
	for _, number := range numbers {
		listed.Reviews = append(listed.Reviews, texts[number].shown())
	}
	return listed, nil
}

// storedReview is a review as its table has it, and where it speaks of some topics. It is not for showing as it is.
type storedReview struct {
	schemas.Review
	spans []span // the most quotable first
}

// span is a row of spans. Its offsets count code points.
type span struct {
	topic        report.Key
	title        bool
	words        text.Span // a statement, a sentence or an opinion
	aspect       text.Span
	pair, negate bool
}

// read returns reviews by their numbers. It opens only the files that hold them.
func (s *snapshot) read(ctx context.Context, numbers []int, topics ...report.Key) (map[int]*storedReview, error) {
	var number, part int
	var id string
	var ids []any
	var paths []string
	byID, stored := map[string]*storedReview{}, map[int]*storedReview{}
	err := s.each(ctx, "SELECT review, review_id, part FROM facts WHERE review IN "+list(numbers), nil, func() {
		stored[number] = &storedReview{}
		byID[id], ids, paths = stored[number], append(ids, id), append(paths, s.folder.part(schemas.Reviews.Name(), part))
	}, &number, &id, &part)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	slices.Sort(paths)
	var r schemas.Review
	var when sql.NullTime
	var topic int
	var at span
	return stored, cmp.Or(
		s.each(ctx, `SELECT review_id, coalesce(user_id, ''), coalesce(item_id, ''), coalesce(item_name, ''), rating, time, coalesce(title, ''), text
			FROM `+readParquet(slices.Compact(paths))+" WHERE review_id IN "+placeholders(len(ids)), ids, func() {
			r.Time = when.Time
			byID[r.ReviewID].Review = r
		}, &r.ReviewID, &r.UserID, &r.ItemID, &r.ItemName, &r.Rating, &when, &r.Title, &r.Text),
		s.each(ctx, `SELECT review, topic, title, start, stop, coalesce(aspect_start, 0), coalesce(aspect_stop, 0), negated IS NOT NULL, coalesce(negated, false)
			FROM spans WHERE topic IN `+s.numbers(topics...)+" AND review IN "+list(numbers)+" ORDER BY score DESC, title, start", nil, func() {
			at.topic = s.keys[topic]
			stored[number].spans = append(stored[number].spans, at)
		}, &number, &topic, &at.title, &at.words.Start, &at.words.End, &at.aspect.Start, &at.aspect.End, &at.pair, &at.negate))
}

func placeholders(n int) string { return "(?" + strings.Repeat(", ?", n-1) + ")" }

func (r *storedReview) field(title bool) string {
	if title {
		return r.Title
	}
	return r.Text
}

// marks returns a span's marks, in bytes.
func (r *storedReview) marks(at span) []report.Mark {
	field := r.field(at.title)
	if at.pair {
		return report.PairMarks(field, inBytes(field, at.aspect), inBytes(field, at.words), at.negate)
	}
	return []report.Mark{{Span: inBytes(field, at.words), Role: report.StatementRole}}
}

func inBytes(field string, points text.Span) text.Span {
	bytes, point := text.Span{Start: int32(len(field)), End: int32(len(field))}, int32(0)
	for at := range field {
		if point == points.Start {
			bytes.Start = int32(at)
		}
		if point == points.End {
			bytes.End = int32(at)
			break
		}
		point++
	}
	return bytes
}

func (r *storedReview) shown() review {
	const mostMarks = 200
	marks := map[bool][]report.Mark{}
	for _, at := range r.spans[:min(len(r.spans), mostMarks)] {
		marks[at.title] = append(marks[at.title], r.marks(at)...)
	}
	title, body := report.Whole(r.Title, r.UserID, marks[true]...), report.Whole(r.Text, r.UserID, marks[false]...)
	shown := review{
		ReviewID: r.ReviewID, ItemID: r.ItemID, ItemName: report.ItemName(r.ItemName, r.ItemID), Rating: *cmp.Or(r.Rating, new(0.0)),
		Title: title.String(), Text: body.String(), TitleParts: title.Parts, Parts: body.Parts,
	}
	if !r.Time.IsZero() {
		shown.Date = r.Time.Format(time.DateOnly)
	}
	return shown
}
