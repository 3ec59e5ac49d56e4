// Package clustertest holds the tests that run aspectmill, nats-server and MinIO as processes on
// loopback, and kill, pause and starve them. They need Linux.
package clustertest
