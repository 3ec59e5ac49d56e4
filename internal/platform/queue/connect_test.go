package queue_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/platform/queue"
	"aspectmill/internal/platform/queue/queuetest"
	"aspectmill/internal/testbed/proctest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func file(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return path
}

func works(t *testing.T, config queue.Config) {
	t.Helper()
	q := queuetest.Open(t, config)
	send(t, q, "cpu", "run", "task")
	require.NoError(t, take(t, q.Slot("cpu")).Finish(t.Context(), nil))
}

// refused also checks that the error keeps the secret, which in these tests is "hunter2".
func refused(t *testing.T, config queue.Config, want string) {
	t.Helper()
	_, err := queue.Open(config)
	require.ErrorContains(t, err, want)
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestToken(t *testing.T) {
	url := queuetest.Server(t, server.Options{Authorization: "right"}).ClientURL()
	works(t, queue.Config{URL: url, Token: "right"})
	refused(t, queue.Config{URL: url, Token: "hunter2"}, "Authorization Violation")
}

func TestPasswordInURL(t *testing.T) {
	url := queuetest.Server(t, server.Options{Username: "user", Password: "right"}).ClientURL()
	with := func(password string) queue.Config {
		return queue.Config{URL: strings.Replace(url, "//", "//user:"+password+"@", 1)}
	}
	works(t, with("right"))
	refused(t, with("hunter2"), "Authorization Violation")
	refused(t, with("hunter2/%"), "the URL is malformed")
}

func TestCredentialsFile(t *testing.T) {
	operator, system, account := must(nkeys.CreateOperator()), must(nkeys.CreateAccount()), must(nkeys.CreateAccount())
	resolver := &server.MemAccResolver{}
	for _, key := range []nkeys.KeyPair{system, account} {
		claims := jwt.NewAccountClaims(must(key.PublicKey()))
		if key == account {
			claims.Limits.JetStreamLimits = jwt.JetStreamLimits{DiskStorage: jwt.NoLimit, Streams: jwt.NoLimit, Consumer: jwt.NoLimit}
		}
		require.NoError(t, resolver.Store(claims.Subject, must(claims.Encode(operator))))
	}
	url := queuetest.Server(t, server.Options{
		TrustedKeys: []string{must(operator.PublicKey())}, AccountResolver: resolver, SystemAccount: must(system.PublicKey()),
	}).ClientURL()
	userOf := func(account nkeys.KeyPair) queue.Config {
		user := must(nkeys.CreateUser())
		token := must(jwt.NewUserClaims(must(user.PublicKey())).Encode(account))
		return queue.Config{URL: url, Credentials: file(t, must(jwt.FormatUserConfig(token, must(user.Seed()))))}
	}
	works(t, userOf(account))
	refused(t, userOf(must(nkeys.CreateAccount())), "Authorization Violation")
	refused(t, queue.Config{URL: url, Credentials: file(t, []byte("hunter2"))}, "connect to NATS")
}

func TestMutualTLS(t *testing.T) {
	private := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
	}
	signed := must(x509.CreateCertificate(rand.Reader, template, template, private.Public(), private))
	cert := file(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}))
	key := file(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(private))}))
	url := queuetest.Server(t, server.Options{
		TLSConfig: must(server.GenTLSConfig(&server.TLSConfigOpts{CertFile: cert, KeyFile: key, CaFile: cert, Verify: true})), TLSTimeout: 30,
	}).ClientURL()

	works(t, queue.Config{URL: url, CA: cert, Cert: cert, Key: key})
	refused(t, queue.Config{URL: url, Cert: cert, Key: key}, "certificate")
	refused(t, queue.Config{URL: url, CA: cert}, "connect to NATS")
}

func TestServerWithoutJetStream(t *testing.T) {
	s := must(server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, NoLog: true}))
	s.Start()
	defer queuetest.Stop(s)
	require.True(t, s.ReadyForConnections(proctest.Patience))
	err := queuetest.Open(t, queue.Config{URL: s.ClientURL()}).Check(t.Context())
	assert.ErrorContains(t, err, "must run with JetStream")
}
