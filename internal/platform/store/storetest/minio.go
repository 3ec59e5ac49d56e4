package storetest

import (
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/testbed/proctest"
)

// MinIO is a real server that holds Bucket.
type MinIO struct {
	*proctest.Process
	URL string

	address, dir string
}

// StartMinIO runs the minio on PATH, on a folder, until the test ends. Without one, see proctest.Need.
func StartMinIO(t testing.TB, dir string) *MinIO {
	t.Helper()
	_, err := exec.LookPath("minio")
	proctest.Need(t, "MinIO", err)
	address := proctest.Address(t)
	m := &MinIO{URL: "http://" + address, address: address, dir: dir}
	m.Start(t)

	client, err := minio.New(address, &minio.Options{Creds: credentials.NewStaticV4(AccessKey, SecretKey, ""), MaxRetries: 1})
	require.NoError(t, err)
	require.Eventually(t, func() bool { return client.MakeBucket(t.Context(), "test", minio.MakeBucketOptions{}) == nil },
		proctest.Patience, 50*time.Millisecond, "MinIO did not start:\n%s", &m.Log)
	return m
}

// Start brings the server back after a kill, with its data. It does not wait for it.
func (m *MinIO) Start(t testing.TB) {
	t.Helper()
	command := exec.Command("minio", "server", "--address", m.address, "--certs-dir", m.dir+"/certs", m.dir+"/data")
	command.Env = append(os.Environ(), "MINIO_ROOT_USER="+AccessKey, "MINIO_ROOT_PASSWORD="+SecretKey,
		"MINIO_UPDATE=off", "MINIO_BROWSER=off", "MINIO_CALLHOME_ENABLE=off", "MINIO_CI_CD=on") // the last spares it 2 GB of buffers
	m.Process = proctest.Start(t, command)
}
