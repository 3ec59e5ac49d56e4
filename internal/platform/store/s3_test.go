package store_test

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/platform/store"
	"aspectmill/internal/platform/store/storetest"
)

// spoiler answers the next few requests that it matches in the server's place.
type spoiler struct {
	left   atomic.Int32
	match  func(*http.Request) bool
	answer func(w http.ResponseWriter, request *http.Request, s3 http.Handler)
}

func (s *spoiler) gate(w http.ResponseWriter, request *http.Request, s3 http.Handler) {
	if (s.match == nil || s.match(request)) && s.left.Add(-1) >= 0 {
		s.answer(w, request, s3)
	} else {
		s3.ServeHTTP(w, request)
	}
}

func status(code int) func(http.ResponseWriter, *http.Request, http.Handler) {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(code) }
}

func loseReply(_ http.ResponseWriter, request *http.Request, s3 http.Handler) {
	s3.ServeHTTP(httptest.NewRecorder(), request)
	panic(http.ErrAbortHandler)
}

func cutReply(w http.ResponseWriter, request *http.Request, s3 http.Handler) {
	reply := httptest.NewRecorder()
	s3.ServeHTTP(reply, request)
	for name, values := range reply.Header() {
		w.Header()[name] = values
	}
	w.WriteHeader(reply.Code)
	_, _ = w.Write(reply.Body.Bytes()[:reply.Body.Len()/2])
}

func isPut(request *http.Request) bool { return request.Method == http.MethodPut }

func TestPassingFailuresAreRetried(t *testing.T) {
	for _, code := range []int{409, 429, 500, 503} {
		faults := &spoiler{answer: status(code)}
		s := open(t, storetest.S3Behind(t, faults.gate))
		faults.left.Store(2)
		require.NoError(t, s.Create(t.Context(), "key", []byte("text")), code)
		faults.left.Store(1)
		assert.Equal(t, "text", get(t, s, "key"))
	}
}

func TestLastingFailuresAreNot(t *testing.T) {
	for _, code := range []int{403, 501, 507} {
		faults := &spoiler{answer: status(code)}
		s := open(t, storetest.S3Behind(t, faults.gate))
		faults.left.Store(1)
		assert.ErrorContains(t, s.Put(t.Context(), "key", nil), "s3://test/key", code)
	}
}

func TestMissingBucketIsNotAMissingKey(t *testing.T) {
	_, err := open(t, storetest.S3(t)+"-misspelt").Get(t.Context(), "key")
	require.ErrorContains(t, err, "bucket")
	assert.NotErrorIs(t, err, fs.ErrNotExist)
}

func TestUntrustedServerFailsAtOnce(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	storetest.Setenv(t, storetest.Environment(server.URL))
	_, err := open(t, storetest.Bucket).Get(t.Context(), "key")
	assert.ErrorContains(t, err, "certificate")
}

func TestGivingUpNamesTheCause(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var requests atomic.Int32
	s := open(t, storetest.S3Behind(t, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		if requests.Add(1) == 2 {
			cancel()
		}
		w.WriteHeader(http.StatusServiceUnavailable)
	}))
	_, err := s.Get(ctx, "key")
	assert.ErrorIs(t, err, context.Canceled)
	assert.ErrorContains(t, err, "503")
}

func TestLostReplyToCreateKeepsTheObject(t *testing.T) {
	faults := &spoiler{answer: loseReply}
	s := open(t, storetest.S3Behind(t, faults.gate))
	faults.left.Store(1)
	assert.ErrorIs(t, s.Create(t.Context(), "key", []byte("text")), fs.ErrExist)
	assert.Equal(t, "text", get(t, s, "key"))
}

func TestListingResumesAfterAFailedPage(t *testing.T) {
	faults := &spoiler{answer: status(503), match: func(request *http.Request) bool { return request.URL.Query().Has("continuation-token") }}
	s := open(t, storetest.S3Behind(t, faults.gate))
	faults.left.Store(1)
	assert.Equal(t, fill(t, s, 1001), keys(t, s, "many/"))
	assert.Less(t, faults.left.Load(), int32(1), "no page failed")
}

func TestReadingResumesAfterABrokenConnection(t *testing.T) {
	faults := &spoiler{answer: cutReply, match: func(request *http.Request) bool { return request.Method == http.MethodGet }}
	s, data := open(t, storetest.S3Behind(t, faults.gate)), large()
	require.NoError(t, s.Put(t.Context(), "input", data))
	file, err := s.Open(t.Context(), "input")
	require.NoError(t, err)
	faults.left.Store(2)
	whole, err := io.ReadAll(file)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(data, whole))
}

func TestReadingNoticesAReplacedObject(t *testing.T) {
	s := open(t, storetest.S3(t))
	put(t, s, "input", "monday")
	file, err := s.Open(t.Context(), "input")
	require.NoError(t, err)
	put(t, s, "input", "friday")
	_, err = io.ReadAll(file)
	assert.ErrorContains(t, err, "changed while it was being read")
}

func TestOpenNamesWhatIsWrongAndNoSecret(t *testing.T) {
	for variables, want := range map[string]string{
		"AWS_ENDPOINT_URL_S3=http://user:hunter2@127.0.0.1:port":                 "AWS_ENDPOINT_URL is not a URL",
		"AWS_ACCESS_KEY_ID= AWS_ACCESS_KEY= AWS_SECRET_ACCESS_KEY=hunter2":       "no S3 credentials",
		"AWS_ACCESS_KEY_ID= AWS_ACCESS_KEY= AWS_SECRET_ACCESS_KEY= AWS_PROFILE=": "no S3 credentials",
	} {
		bucket := storetest.S3(t)
		t.Setenv("AWS_SHARED_CREDENTIALS_FILE", t.TempDir()+"/none")
		t.Setenv("AWS_CONFIG_FILE", t.TempDir()+"/none")
		storetest.Setenv(t, strings.Fields(variables))
		_, err := store.Open(bucket)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
