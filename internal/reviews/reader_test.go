package reviews_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/reviews"
	"aspectmill/internal/reviews/table"
)

// file is all that reading a file gave.
type file struct {
	layout  reviews.Layout
	tally   reviews.Tally
	ending  table.Ending
	taken   []reviews.Review
	rejects []reviews.Reject
}

func tryRead(name, content string, opts reviews.Options) (f file, err error) {
	r, err := reviews.Open(name, strings.NewReader(content), opts)
	if err != nil {
		return f, err
	}
	for row, err := range r.Rows() {
		switch {
		case err != nil:
			_ = r.Close()
			return f, err
		case row.Reject != nil:
			f.rejects = append(f.rejects, *row.Reject)
		default:
			f.taken = append(f.taken, row.Review)
		}
	}
	f.layout, f.tally, f.ending = r.Layout(), r.Tally(), r.Ending()
	return f, r.Close()
}

func read(t *testing.T, name, content string, opts reviews.Options) file {
	t.Helper()
	f, err := tryRead(name, content, opts)
	require.NoError(t, err)
	return f
}

// refusal returns the message with which a file is refused.
func refusal(t *testing.T, name, content string, opts reviews.Options) string {
	t.Helper()
	_, err := tryRead(name, content, opts)
	var unreadable *reviews.Error
	require.ErrorAs(t, err, &unreadable)
	return err.Error()
}

func (f file) texts() (texts []string) {
	for _, review := range f.taken {
		texts = append(texts, review.Text)
	}
	return texts
}

func (f file) withoutLines() []reviews.Review {
	for i := range f.taken {
		f.taken[i].Line = 0
	}
	return f.taken
}

func day(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

var none reviews.Options

func TestEveryRowIsAccountedFor(t *testing.T) {
	f := read(t, "a.jsonl", `{"text": null}
{"text": ""}

{"text": "   "}
{"text": " Nice tone. "}
{"text": "", "title": "Only a title"}
{"text": "cut short
[1, 2]
{"text": "Odd stars", "rating": "lots"}
{"text": "half an emoji \ud83d", "rating": NaN}`, none)

	assert.Equal(t, []string{" Nice tone. ", "", "Odd stars", "half an emoji \uFFFD"}, f.texts())
	var got []string
	for _, r := range f.rejects {
		reason, _, _ := strings.Cut(r.Reason, ":")
		got = append(got, fmt.Sprint(r.Line, " ", r.Malformed, " ", reason))
	}
	assert.Equal(t, []string{
		"1 false the review has no text",
		"2 false the review has no text",
		"4 false the review has no text",
		"7 true the row is not valid JSON",
		"8 true the row is not a JSON object",
	}, got)
	assert.Equal(t, `{"text": "cut short`, f.rejects[3].Excerpt)
}

func TestIDsStayText(t *testing.T) {
	f := read(t, "a.jsonl", `{"id": 1234567890123456789, "user_id": "007", "item_id": 1.50, "text": "ok"}`, none)
	assert.Equal(t, []reviews.Review{{Line: 1, ID: "1234567890123456789", WeakID: true, UserID: "007", ItemID: "1.50", Text: "ok"}}, f.taken)

	f = read(t, "a.csv", "user_id,text\n1.23457E+18,ok\n", none)
	assert.Equal(t, []reviews.Review{{Line: 2, Text: "ok"}}, f.taken, "a rounded id is none")
	f = read(t, "a.csv", "user_id,text\n1.23457E+18,ok\n", reviews.Options{Require: []reviews.Role{reviews.User}})
	assert.Contains(t, f.rejects[0].Reason, "rounded by a spreadsheet")
}

func TestRowsWithoutText(t *testing.T) {
	opts := reviews.Options{Require: []reviews.Role{reviews.User, reviews.Item}}
	f := read(t, "-", "user_id,item_id\nu1,i1\n", opts)
	assert.Equal(t, []reviews.Review{{Line: 2, UserID: "u1", ItemID: "i1"}}, f.taken)
	assert.Contains(t, refusal(t, "a.csv", "user_id,x\nu1,1\n", opts), "--column item=NAME")
}

func TestAKeyFirstSeenLateIsTaken(t *testing.T) {
	head := strings.Repeat(`{"text": "ok", "summary": "s"}`+"\n", 20_001)
	f := read(t, "a.jsonl", head+`{"text": "ok", "user_id": "u1"}`, none)
	assert.Equal(t, "u1", f.taken[20_001].UserID)
	assert.True(t, f.layout.Has(reviews.User))
	assert.Contains(t, refusal(t, "a.jsonl", head+`{"text": "ok", "title": "t"}`, none), `--column "title=summary"`)
}

func TestUnreadableFilesNameTheCause(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"a.csv", "", "the file is empty"},
		{"a.json", "[]", "holds no rows"},
		{"a.csv", "a,b\n1,2\n", `no text column among "a", "b": name it with --column text=NAME`},
		{"-", "a,b\n1,2\n", "no text column"},
		{"a.jsonl", `{"title": "Tuner", "reviews": [{"text": "ok"}]}` + "\n{}", "no text column"},
		{"a.jsonl", "hello\n", "line 1: the row is not a JSON object"},
		{"a.csv", "text,x\ncaf\xe9,1\n", "line 2: the text is not UTF-8: name the file's encoding, as in --encoding windows-1252"},
		{"a.csv", "t\x00e\x00x\x00t\x00\n\x00", "--encoding utf-16le"},
		{"a.json", `[{"text": "a"}, {"text": "b"}`, "truncated or invalid at row 3"},
		{"a.json", `[{"text": "a"}] [{"text": "b"}]`, "more JSON follows"},
		{"a.xls", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "save it as .xlsx"},
		{"a.csv", "text\n" + strings.Repeat("x", table.MaxLine+1), "line 2 is longer than the limit of 16 MB"},
		{"a.json", `[{"text": "` + strings.Repeat("x", 2*table.MaxLine) + `"}]`, "row 1 is larger than the limit of 16 MB"},
		{"a.csv", "text" + strings.Repeat(",x", table.MaxColumns) + "\n", "limit of 4096 columns"},
	} {
		assert.Contains(t, refusal(t, c.name, c.content, none), c.want)
	}
	assert.Contains(t, refusal(t, "a.csv", "text\nok\n", reviews.Options{Encoding: "klingon"}), `unknown --encoding "klingon"`)
}

func TestRowsPastALimitAreRejected(t *testing.T) {
	long := strings.Repeat("x", reviews.MaxReview)
	f := read(t, "a.jsonl", `{"text": "`+long+`"}`+"\n"+`{"text": "`+long+`x"}`+"\n"+`{"text": "ok", "x": `+strings.Repeat("[", 1<<20), none)
	assert.Len(t, f.taken, 1)
	require.Len(t, f.rejects, 2)
	assert.Equal(t, "the review is longer than the limit of 4 MB", f.rejects[0].Reason)
	assert.Equal(t, "the row is nested deeper than the limit of 64 levels", f.rejects[1].Reason)
	assert.Less(t, len(f.rejects[0].Excerpt), 300)
}

func TestOneBadByteCostsOneRow(t *testing.T) {
	f := read(t, "a.csv", "text,x\n"+strings.Repeat("café,1\n", 200)+"caf\xe9,1\n", none)
	assert.Len(t, f.taken, 200)
	assert.Equal(t, []reviews.Reject{{Line: 202, Reason: table.NotUTF8, Excerpt: "caf\uFFFD,1", Malformed: true}}, f.rejects)
}

func TestHowAFileEnds(t *testing.T) {
	const csv, jsonl = "n,text,x\n1,ok,a\n", `{"text": "ok"}` + "\n"
	for content, want := range map[string]table.Ending{
		csv: table.Closed, csv + ",,": table.Closed, csv + "2,short\n": table.Closed, jsonl + `{"text": "ok"}`: table.Closed,
		csv + "2,ok,b": table.Unterminated, csv + `2,"Great" case,b`: table.Unterminated, csv + "Exported on Monday": table.Unterminated,
		csv + "2": table.Broken, csv + "2,o": table.Broken, csv + `2,ok,"b`: table.Broken, csv + `2,ok,"b, c`: table.Broken,
		csv + "2,ok,caf\xc3": table.Broken, jsonl + `{"x": NaN, "text": "o`: table.Broken,
	} {
		f := read(t, "-", content, none)
		assert.Equal(t, want, f.ending, content)
	}
}
