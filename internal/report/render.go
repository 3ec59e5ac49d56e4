package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"
)

//go:embed page
var files embed.FS

var page = template.Must(template.ParseFS(files, "page/report.html"))

// Render writes the report as one HTML page that needs no other file and no network.
func Render(w io.Writer, d Data) error {
	if d.Ratings != nil && d.Ratings.Example != nil {
		ratings := *d.Ratings
		ratings.Example = ratings.Example.withoutPeople()
		d.Ratings = &ratings
	}
	encoded, err := encode(d)
	if err != nil {
		return err
	}
	// json.Marshal escapes <, > and &.
	return render(w, map[string]any{"Data": template.JS(encoded), "Made": d.Made, "Summary": summary(d)}, "methods.js", "offline.js")
}

// RenderExplorer writes the same page with no data in it. It asks the explorer's API.
func RenderExplorer(w io.Writer) error {
	return render(w, map[string]any{"Live": true}, "filters.js", "explore.js", "corrections.js", "live.js")
}

// render takes the scripts that give the page its source of data. All scripts share one scope.
func render(w io.Writer, values map[string]any, source ...string) error {
	shared := []string{"chartjs/chart.umd.min.js", "widgets.js", "address.js", "lists.js", "charts.js", "changes.js", "details.js", "findings.js"}
	script, err := concatenate(slices.Concat(shared, source, []string{"main.js"})...)
	if err != nil {
		return err
	}
	style, err := concatenate("report.css")
	if err != nil {
		return err
	}
	// The page's policy lets only this script run, should a review ever be taken for markup.
	digest := sha256.Sum256([]byte(script))
	values["Script"], values["Style"], values["ScriptHash"] = template.JS(script), template.CSS(style), base64.StdEncoding.EncodeToString(digest[:])
	return page.Execute(w, values)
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
