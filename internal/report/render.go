package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io"
	"slices"
	"strings"
)

// maxDataBytes leaves room for the scripts in a page of under 5 MB, which any mailbox takes.
const maxDataBytes = 4_000_000

//go:embed page
var files embed.FS

var page = template.Must(template.ParseFS(files, "page/report.html"))

// scripts share one scope, in this order.
var scripts = []string{"chartjs/chart.umd.min.js", "widgets.js", "charts.js", "details.js", "findings.js", "methods.js", "main.js"}

// Render writes the report as one HTML page that needs no other file and no network.
func Render(w io.Writer, d Data) error {
	script, err := concatenate(scripts...)
	if err != nil {
		return err
	}
	style, err := concatenate("report.css")
	if err != nil {
		return err
	}
	if d.Ratings != nil && d.Ratings.Example != nil {
		ratings := *d.Ratings
		ratings.Example = ratings.Example.withoutPeople()
		d.Ratings = &ratings
	}
	encoded, err := encode(d)
	if err != nil {
		return err
	}
	// The page's policy lets only this script run, should a review ever be taken for markup.
	digest := sha256.Sum256([]byte(script))
	return page.Execute(w, map[string]any{
		"Data":       template.JS(encoded), // json.Marshal escapes <, > and &
		"Made":       d.Made,
		"Summary":    summary(d),
		"Script":     template.JS(script),
		"Style":      template.CSS(style),
		"ScriptHash": base64.StdEncoding.EncodeToString(digest[:]),
	})
}

// encode returns d as JSON, less as many of the least reviewed items and facet values as it must.
func encode(d Data) ([]byte, error) {
	d.Facets = slices.Clone(d.Facets)
	for {
		encoded, err := json.Marshal(d)
		switch last := len(d.Facets) - 1; {
		case err != nil || len(encoded) <= maxDataBytes:
			return encoded, err
		case len(d.Items) > 50:
			d.Items = d.Items[:len(d.Items)*3/4]
		case last < 0:
			return encoded, nil
		case len(d.Facets[last].Values) > 1:
			d.Facets[last].Values, d.Facets[last].Others = d.Facets[last].Values[:len(d.Facets[last].Values)/2], true
		default:
			d.Facets = d.Facets[:last]
		}
	}
}

func concatenate(names ...string) (string, error) {
	var all strings.Builder
	for _, name := range names {
		content, err := files.ReadFile("page/" + name)
		if err != nil {
			return "", err
		}
		all.WriteString(strings.ReplaceAll(string(content), "\r\n", "\n") + "\n") // as a browser will before it hashes
	}
	return all.String(), nil
}
