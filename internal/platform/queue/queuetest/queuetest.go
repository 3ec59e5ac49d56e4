// Package queuetest gives tests a NATS server on loopback.
package queuetest

import (
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/platform/queue"
	"aspectmill/internal/testbed/proctest"
)

// Server runs NATS with JetStream, and no data, until the test ends. Options may name a port.
func Server(t testing.TB, options server.Options) *server.Server {
	t.Helper()
	options.Host, options.JetStream, options.StoreDir, options.NoSigs, options.NoLog = "127.0.0.1", true, t.TempDir(), true, true
	if options.Port == 0 {
		options.Port = server.RANDOM_PORT
	}
	s, err := server.NewServer(&options)
	require.NoError(t, err)
	s.Start()
	t.Cleanup(func() { Stop(s) })
	require.True(t, s.ReadyForConnections(proctest.Patience))
	return s
}

// Stop ends a server and waits for it.
func Stop(s *server.Server) {
	s.Shutdown()
	s.WaitForShutdown()
}

// Open connects until the test ends.
func Open(t testing.TB, config queue.Config) *queue.Queue {
	t.Helper()
	q, err := queue.Open(config)
	require.NoError(t, err)
	t.Cleanup(q.Close)
	return q
}
