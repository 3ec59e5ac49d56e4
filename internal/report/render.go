package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"
)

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
	// The page's policy lets only this script run, should a review ever be taken for markup.
	digest := sha256.Sum256([]byte(script))
	return page.Execute(w, map[string]any{
		"Data":       d,
		"Summary":    summary(d),
		"Script":     template.JS(script), //nolint:gosec // our own embedded files
		"Style":      template.CSS(style), //nolint:gosec // as above
		"ScriptHash": base64.StdEncoding.EncodeToString(digest[:]),
	})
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
