package reviews

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// The values of Options.DateOrder.
const (
	dayFirst   = "dmy"
	monthFirst = "mdy"
)

var errDateOrder = errors.New("pass --date-order dmy if the day comes first, or --date-order mdy if the month does")

// dateReader reads dates in their usual spellings. One with no zone is taken as UTC.
type dateReader struct {
	order    string // of day and month in 01/02/2024; empty while the file has not shown it
	date1904 bool
	last     string // the layout that read the last date, and will most likely read the next
}

// slashed matches a date whose day and month could be either way round.
var slashed = regexp.MustCompile(`^(\d\d?)[/-](\d\d?)[/-](\d{4}|\d\d)\b`)

func newDateReader(order string, date1904 bool, head []string) dateReader {
	if order == "" {
		shown := map[string]bool{}
		for _, cell := range head {
			if match := slashed.FindStringSubmatch(value(cell)); match != nil {
				shown[orderShown(match)] = true
			}
		}
		switch {
		case shown[dayFirst] && !shown[monthFirst]:
			order = dayFirst
		case shown[monthFirst] && !shown[dayFirst]:
			order = monthFirst
		}
	}
	return dateReader{order: order, date1904: date1904, last: time.RFC3339}
}

// orderShown returns the only order in which a match of slashed is a date, or "".
func orderShown(match []string) string {
	above12 := func(digits string) bool { return len(digits) == 2 && digits > "12" }
	switch first, second := above12(match[1]), above12(match[2]); {
	case first && !second:
		return dayFirst
	case second && !first:
		return monthFirst
	}
	return ""
}

func (d *dateReader) read(cell string) (time.Time, error) {
	if cell == "" || strings.HasPrefix(cell, "0000-00-00") { // MySQL's "unknown"
		return time.Time{}, nil
	}
	t, ok := d.fromNumber(cell)
	if !ok {
		t, ok = parseAs(d.last, cell)
	}
	if !ok && len(cell) <= 100 {
		tidy, err := d.settleOrder(tidyDate(cell))
		if err != nil {
			return time.Time{}, err
		}
		t, ok = d.fromText(tidy)
	}
	if !ok || t.Year() > 2200 || t.Year() < 1900 && !t.IsZero() {
		return time.Time{}, fmt.Errorf("the date %q cannot be read: write it as 2024-12-31, or leave dates out with --column time=", clip(cell, 40))
	}
	return t, nil
}

// settleOrder rewrites 01/02/2024 with dots, which always have the day first.
func (d *dateReader) settleOrder(date string) (string, error) {
	match := slashed.FindStringSubmatch(date)
	if match == nil {
		return date, nil
	}
	order := d.order
	if order == "" {
		order = orderShown(match)
	}
	day, month := match[1], match[2]
	switch {
	case order == monthFirst:
		day, month = month, day
	case order == "" && day != month && (len(day) == 1 || day <= "12"):
		return "", fmt.Errorf("the date %q can be read in two ways: %w", date, errDateOrder)
	}
	return day + "." + month + "." + match[3] + date[len(match[0]):], nil
}

// fromNumber reads a year, 20241231, a spreadsheet's serial day, or Unix time in any unit.
func (d *dateReader) fromNumber(cell string) (time.Time, bool) {
	if strings.IndexByte(cell, '-') > 0 {
		return time.Time{}, false
	}
	n, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	if err != nil || !(n >= -1 && n < 9e18) {
		return time.Time{}, false
	}
	if layout, ok := digitLayouts[len(cell)]; ok && (strings.HasPrefix(cell, "19") || strings.HasPrefix(cell, "20")) {
		if t, ok := parseAs(layout, cell); ok {
			return t, true
		}
	}
	switch {
	case n <= 0: // how databases write "unknown"
		return time.Time{}, true
	case n >= 20_000 && n < 80_000:
		epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
		if d.date1904 {
			epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
		}
		return epoch.Add(time.Duration(math.Round(n*86400)) * time.Second), true
	case n < 1e11:
		n *= 1e6
	case n < 1e14:
		n *= 1e3
	case n >= 1e17:
		n /= 1e3
	}
	return time.UnixMicro(int64(math.Round(n))).UTC(), true
}

func (d *dateReader) fromText(date string) (time.Time, bool) {
	if t, ok := parseAs(d.last, date); ok {
		return t, true
	}
	for _, layout := range dateLayouts {
		if t, ok := parseAs(layout, date); ok {
			d.last = layout
			return t, true
		}
	}
	return time.Time{}, false
}

func parseAs(layout, date string) (time.Time, bool) {
	t, err := time.Parse(layout, date)
	return t.UTC(), err == nil
}

var (
	digitLayouts = map[int]string{4: "2006", 6: "200601", 8: "20060102", 14: "20060102150405"}

	// dateLayouts are the spellings that tidyDate leaves, each with or without a clock and a zone.
	dateLayouts = func() []string {
		layouts := []string{"2006-01", "Jan 2006", "January 2006", "Jan 2 15:04:05 Z0700 2006", "Jan 2 15:04:05 2006", "20060102T150405Z0700"}
		clocks := []string{""}
		for _, clock := range []string{" 15:04:05", "T15:04:05", " 15:04", "T15:04", " 3:04:05 PM", " 3:04 PM"} {
			for _, zone := range []string{"", "Z07:00", " Z07:00", "Z0700", " Z0700", "Z07"} {
				clocks = append(clocks, clock+zone)
			}
		}
		for _, day := range []string{
			"2006-1-2", "2006/1/2", "2006.1.2", "2.1.2006", "2.1.06", "01 2 2006", // the last is Amazon's
			"Jan 2 2006", "January 2 2006", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06", "Jan-2-2006", "2006-Jan-2",
		} {
			for _, clock := range clocks {
				layouts = append(layouts, day+clock)
			}
		}
		return layouts
	}()

	dateFiller = regexp.MustCompile(`^REVIEWED (.* )?ON |^(MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*|\b(AT|OF)\b|\(.*\)$|\[.*\]$|, `)
	dateSuffix = regexp.MustCompile(`(\d)(?:ST|ND|RD|TH)\b|(SEP)T\b\.?|([A-Z]{3})\.|(\d)\. `)
	halfOfDay  = regexp.MustCompile(`(\d)([AP]M)\b`)
	// Go reads a zone's abbreviation as UTC, so the common ones are spelt out and the rest refused.
	dateZones = strings.NewReplacer(
		" +0000 UTC", " Z", " GMT+", " +", " GMT-", " -", " UTC+", " +", " UTC-", " -", " UTC", " Z", " GMT", " Z",
		" EST", " -0500", " EDT", " -0400", " CST", " -0600", " CDT", " -0500", " MST", " -0700", " MDT", " -0600",
		" PST", " -0800", " PDT", " -0700", " CET", " +0100", " CEST", " +0200", " BST", " +0100")
)

// tidyDate drops what a date can do without: "Reviewed on Monday, Sept. 2nd, 2024" becomes "SEP 2 2024".
func tidyDate(date string) string {
	date = dateFiller.ReplaceAllString(strings.ToUpper(norm.NFKC.String(date)), " ")
	date = dateSuffix.ReplaceAllString(date, "$1$2$3$4 ")
	date = halfOfDay.ReplaceAllString(date, "$1 $2")
	return strings.Join(strings.Fields(dateZones.Replace(date)), " ")
}
