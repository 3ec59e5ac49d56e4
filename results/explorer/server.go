package explorer

import (
	"bytes"
	"cmp"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"aspectmill/internal/report"
	"aspectmill/schemas"
)

// route is a question, and the parameters that it takes. "filters" stands for all of those.
type route struct {
	pattern string
	ask     question
	params  string
}

var routes = []route{
	{"GET /api/run", (*snapshot).describeRun, ""},
	{"GET /api/summary", (*snapshot).summary, "filters"},
	{"GET /api/topic", (*snapshot).topic, "theme aspect category kind filters"},
	{"GET /api/reviews", (*snapshot).reviews, "theme aspect category kind order limit offset filters"},
	{"GET /api/items", (*snapshot).items, "find sort limit offset filters"},
	{"GET /api/item", (*snapshot).item, "filters"},
	{"GET /api/search", (*snapshot).search, "q limit offset filters"},
	{"GET /api/compare", (*snapshot).compare, "by a b filters"},
	{"POST /api/themes.yaml", (*snapshot).themesFile, ""},
	{"GET /api/predict", rate(predict, "user", "item"), "user item"},
	{"GET /api/explain", rate(explain, "user", "item"), "user item"},
	{"GET /api/recommend", rate(recommend, "user"), "user top by"},
}

// CheckListen refuses an address that others could reach, unless there is a token.
func CheckListen(address, token string) error {
	const shortest = 16
	host, _, err := net.SplitHostPort(address)
	switch {
	case err != nil:
		return badRequest("--listen %s: give a host and a port, as in 127.0.0.1:8700", address)
	case token == "" && !isLoopback(host):
		return badRequest("--listen %s is open to other machines, so it needs a token: set ASPECTMILL_TOKEN to a long random one", address)
	case token != "" && len(token) < shortest:
		return badRequest("the token is too easy to guess: use %d characters or more", shortest)
	}
	return nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// Handler serves the page, which holds no data, and the API. With a token, the API needs it. With none, every request
// must be addressed to a loopback name, so that a web site cannot read the API by pointing its own name at this machine.
func (e *Explorer) Handler(token string, log *slog.Logger) (http.Handler, error) {
	var page bytes.Buffer
	if err := report.RenderExplorer(&page); err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(page.Bytes()) // the client has gone
	})
	for _, route := range routes {
		mux.HandleFunc(route.pattern, func(w http.ResponseWriter, r *http.Request) { e.answer(w, r, route, log) })
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		switch site := r.Header.Get("Sec-Fetch-Site"); {
		case token == "" && !isLoopback((&url.URL{Host: r.Host}).Hostname()):
			refuse(w, http.StatusForbidden, "this server answers only to localhost or a loopback address; to reach it by another name, give it a token")
		case r.URL.Path == "/":
			mux.ServeHTTP(w, r)
		case site == "cross-site" || site == "same-site":
			refuse(w, http.StatusForbidden, "other sites' pages may not use this API; call it from their server")
		case token != "" && subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) != 1:
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, http.StatusUnauthorized, "send the server's token, as the header Authorization: Bearer TOKEN")
		default:
			mux.ServeHTTP(w, r)
		}
	}), nil
}

func (e *Explorer) answer(w http.ResponseWriter, r *http.Request, route route, log *slog.Logger) {
	params, err := route.read(w, r)
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	answer, run, err := e.ask(r.Context(), route.ask, params)
	w.Header().Set("Aspectmill-Run", run)
	switch file, isFile := answer.(yamlFile); {
	case r.Context().Err() != nil:
	case err != nil && statusOf(err) == http.StatusInternalServerError:
		log.Error("a request failed", "path", r.URL.Path, "error", err)
		refuse(w, statusOf(err), "the run could not be read; the server's log says why")
	case err != nil:
		refuse(w, statusOf(err), err.Error())
	case isFile:
		w.Header().Set("Content-Type", "application/yaml")
		_, _ = w.Write(file) // the client has gone
	default:
		send(w, http.StatusOK, answer)
	}
}

// bodyParam is where a question finds the request's body.
const bodyParam = "body"

// read returns a request's parameters. A misspelt or repeated filter would give a wrong count, so it is refused.
func (route route) read(w http.ResponseWriter, r *http.Request) (url.Values, error) {
	params, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, err
	}
	known := strings.Fields(route.params)
	for name, values := range params {
		switch {
		case name == "filters" || !slices.Contains(known, name) && (!isFilter(name) || !slices.Contains(known, "filters")):
			takes := strings.Replace(strings.Join(known, ", "), "filters", "item, stars, from, to, language and kept.COLUMN", 1)
			return nil, fmt.Errorf("there is no parameter %q; this takes %s", name, cmp.Or(takes, "none"))
		case len(values) > 1:
			return nil, fmt.Errorf("%s is given %d times; give it once", name, len(values))
		case !utf8.ValidString(values[0]) || strings.ContainsRune(values[0], 0):
			return nil, fmt.Errorf("%s is not text in UTF-8", name)
		}
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20))
	params.Set(bodyParam, string(body))
	return params, err
}

func statusOf(err error) int {
	if _, bad := errors.AsType[schemas.InputError](err); bad {
		return http.StatusBadRequest
	} else if errors.Is(err, errNotFound) {
		return http.StatusNotFound
	}
	return http.StatusInternalServerError
}

func refuse(w http.ResponseWriter, status int, reason string) {
	send(w, status, map[string]string{"error": reason})
}

func send(w http.ResponseWriter, status int, answer any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer) // the client has gone
}
