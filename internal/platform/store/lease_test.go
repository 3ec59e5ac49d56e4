package store_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/platform/store"
	"aspectmill/internal/platform/store/storetest"
	"aspectmill/internal/testbed/proctest"
)

const shortTerm = 300 * time.Millisecond

// remote opens the bucket over a link of its own, which the test can cut.
func remote(t *testing.T, bucket string) (_ store.Store, cut *atomic.Bool) {
	direct := os.Getenv("AWS_ENDPOINT_URL")
	target, err := url.Parse(direct)
	require.NoError(t, err)
	cut, proxy := new(atomic.Bool), httputil.NewSingleHostReverseProxy(target)
	link := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if cut.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			proxy.ServeHTTP(w, request)
		}
	}))
	t.Cleanup(link.Close)
	storetest.Setenv(t, storetest.Environment(link.URL))
	defer storetest.Setenv(t, storetest.Environment(direct))
	return open(t, bucket), cut
}

func lock(t *testing.T, s store.Store, term time.Duration) (held context.Context, unlock func()) {
	t.Helper()
	t.Setenv(store.LeaseVariable, term.String())
	held, unlock, err := s.Lock(t.Context())
	require.NoError(t, err)
	return held, unlock
}

// takeOver may first be refused, by a renewal that was on its way when the holder fell silent.
func takeOver(t *testing.T, s store.Store) (unlock func()) {
	t.Helper()
	t.Setenv(store.LeaseVariable, "5s")
	_, unlock, err := s.Lock(t.Context())
	if err != nil {
		require.ErrorIs(t, err, store.ErrLocked)
		_, unlock = lock(t, s, 5*time.Second)
	}
	return unlock
}

func TestSilentHolderIsReplacedAndCanDoNoHarm(t *testing.T) {
	for kind, root := range map[string]func(*testing.T) string{"gofakes3": storetest.S3, "MinIO": realMinIO} {
		t.Run(kind, func(t *testing.T) {
			bucket := root(t)
			old, cut := remote(t, bucket)
			held, unlockOld := lock(t, old, shortTerm)
			defer unlockOld()
			cut.Store(true)

			newcomer := open(t, bucket)
			unlock := takeOver(t, newcomer)
			put(t, newcomer, "needed", "rows")
			require.NoError(t, newcomer.SetLatest(t.Context(), "runs/new/"))
			unlock() // the old holder must not take a free lease for its own

			cut.Store(false)
			assert.ErrorContains(t, old.SetLatest(t.Context(), "runs/old/"), "another run took over")
			assert.ErrorContains(t, old.Delete(t.Context(), "needed"), "another run took over")
			<-held.Done()
			assert.ErrorContains(t, context.Cause(held), "another run took over")
			latest, err := newcomer.Latest(t.Context())
			require.NoError(t, err)
			assert.Equal(t, "runs/new/", latest)
			assert.Equal(t, "rows", get(t, newcomer, "needed"))
		})
	}
}

func TestReplacedHolderDoesNotFreeTheLease(t *testing.T) {
	bucket := storetest.S3(t)
	old, cut := remote(t, bucket)
	_, unlockOld := lock(t, old, shortTerm)
	cut.Store(true)
	defer takeOver(t, open(t, bucket))()
	cut.Store(false)
	unlockOld()
	_, _, err := open(t, bucket).Lock(t.Context())
	assert.ErrorIs(t, err, store.ErrLocked)
}

func TestHolderOutlastsAnOutageOfSeveralTerms(t *testing.T) {
	faults := &spoiler{answer: status(503)}
	s := open(t, storetest.S3Behind(t, faults.gate))
	held, unlock := lock(t, s, 100*time.Millisecond)
	defer unlock()
	faults.left.Store(4) // the pauses between these tries add up to over seven terms
	require.Eventually(t, func() bool { return faults.left.Load() < 0 }, proctest.Patience, 10*time.Millisecond)
	assert.NoError(t, s.SetLatest(held, "runs/1/"))
}

func TestLeaseSurvivesLostReplies(t *testing.T) {
	faults := &spoiler{answer: loseReply, match: isPut}
	s := open(t, storetest.S3Behind(t, faults.gate))
	faults.left.Store(1)
	held, unlock := lock(t, s, shortTerm)
	faults.left.Store(1)
	require.Eventually(t, func() bool { return faults.left.Load() < -3 || held.Err() != nil }, proctest.Patience, 10*time.Millisecond)
	assert.NoError(t, context.Cause(held))
	unlock()
	assert.Empty(t, get(t, s, "lock"), "the lease was not freed")
}

func TestServerThatIgnoresConditionsIsRefused(t *testing.T) {
	for _, header := range []string{"If-None-Match", "If-Match"} {
		s := open(t, storetest.S3Behind(t, func(w http.ResponseWriter, request *http.Request, s3 http.Handler) {
			request.Header.Del(header)
			s3.ServeHTTP(w, request)
		}))
		_, _, err := s.Lock(t.Context())
		assert.ErrorContains(t, err, "ignores conditional writes", header)
		assert.ErrorContains(t, store.Probe(t.Context(), s), "ignores conditional writes", header)
	}
}
