package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"aspectmill/internal/aspe"
)

var aspectNames = map[string]string{aspe.ItemTok: "the item overall"}

const summaryRows = 3 // in each list on the terminal

// WriteSummary writes the few lines that end a run. where is the path of the HTML report.
func WriteSummary(w io.Writer, d Data, where string) error {
	_, err := fmt.Fprintf(w, "%s\nReport: %s\n", summary(d), Printable(where))
	return err
}

// lines builds text for a terminal. Whatever it is given passes through Printable.
type lines struct{ strings.Builder }

func (l *lines) add(format string, args ...any) {
	l.WriteString(Printable(message.NewPrinter(language.English).Sprintf(format, args...)) + "\n")
}

func (l *lines) heading(format string, args ...any) {
	if l.Len() > 0 {
		l.add("")
	}
	l.add(format, args...)
}

func summary(d Data) string {
	var l lines
	l.changes(d.Changes)
	l.input(d.Input)
	l.aspects("Most praised", &d.Corpus, d.Corpus.Praised, func(a Aspect) Side { return a.Praise })
	l.aspects("Most criticised", &d.Corpus, d.Corpus.Criticised, func(a Aspect) Side { return a.Complaint })
	l.costs(&d.Corpus)
	if r := d.Ratings; r != nil {
		l.add("")
		l.add("Rating error (MSE on %d held-out ratings): %.3f; tuned biases %.3f; the mean %.3f", r.HeldOut, r.Model, r.Biases, r.Mean)
		l.add("  Gain over tuned biases: %+.1f%% ± %.1f%%", 100*r.Gain, 100*r.Margin)
	}
	return l.String()
}

func (l *lines) input(in Input) {
	l.heading("Rows: %d taken, %d rejected", in.Taken, in.Rejected)
	if in.Reviews != in.Taken {
		l.add("  Reviews in the corpus: %d", in.Reviews)
	}
	var layouts []string
	for _, file := range in.Files {
		if !slices.Contains(layouts, file.Layout) {
			if layouts = append(layouts, file.Layout); len(layouts) <= summaryRows {
				l.add("  %s: %s", file.Name, file.Layout)
			}
		}
	}
	for _, reason := range firstOf(in.Reasons, summaryRows) {
		l.add("  %d rejected: %s", reason.Count, reason.Name)
	}
	if in.NotEnglish > 0 {
		l.add("  %d not in English: kept, and not mined", in.NotEnglish)
	}
	for _, note := range in.Notes {
		l.add("  %s", note)
	}
}

func (l *lines) changes(changes []Change) {
	if len(changes) > 0 {
		l.heading("What changed")
	}
	for _, c := range firstOf(changes, summaryRows) {
		what, verb, where := "Complaints about", "rose", ""
		if c.Praise {
			what = "Praise of"
		}
		if c.After < c.Before {
			verb = "fell"
		}
		if c.ItemName != "" {
			where = " on " + c.ItemName
		}
		l.add("  %s %s%s %s from %.0f%% to %.0f%% of reviews %s", what, cmp.Or(aspectNames[c.Aspect], c.Aspect), where, verb, 100*c.Before, 100*c.After, c.Period)
		if len(c.Quotes) > 0 && c.After > c.Before {
			l.add("    “%s”", c.Quotes[0])
		}
	}
}

func (l *lines) aspects(title string, scope *Scope, names []string, side func(Aspect) Side) {
	names = firstOf(names, summaryRows)
	if len(names) > 0 {
		l.heading("%s", title)
	}
	for _, name := range names {
		a := scope.aspect(name)
		noun := "reviews"
		if side(a).Reviews == 1 {
			noun = "review"
		}
		l.add("  %s, in %d %s", name, side(a).Reviews, noun)
		if quotes := side(a).Quotes; len(quotes) > 0 {
			l.add("    “%s”", quotes[0])
		}
	}
}

func (l *lines) costs(scope *Scope) {
	for i, name := range firstOf(scope.Costliest, summaryRows) {
		if i == 0 {
			l.heading("What costs the most stars")
		}
		a := scope.aspect(name)
		l.add("  %s: %.2f stars a complaint, in %d reviews", name, a.Impact.Stars, a.Complaint.Reviews)
	}
}
