package store_test

import (
	"crypto/sha1"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/platform/store"
	"aspectmill/internal/platform/store/storetest"
)

// issuer stands for STS, SSO and the metadata service. Its keys expire at once, so every request needs new ones.
type issuer struct {
	url                string
	requests, failures atomic.Int32
}

func (i *issuer) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	i.requests.Add(1)
	expiry := time.Now().UTC()
	switch path := request.URL.Path; {
	case i.failures.Add(-1) >= 0:
		w.WriteHeader(http.StatusForbidden)
	case path == "/":
		_, _ = fmt.Fprintf(w, `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>issued</AccessKeyId><SecretAccessKey>s</SecretAccessKey>
			<SessionToken>t</SessionToken><Expiration>%s</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>`, expiry.Format(time.RFC3339))
	case path == "/federation/credentials":
		_, _ = fmt.Fprintf(w, `{"roleCredentials": {"accessKeyId": "issued", "secretAccessKey": "s", "sessionToken": "t", "expiration": %d}}`, expiry.UnixMilli())
	case strings.HasSuffix(path, "/token"), strings.HasSuffix(path, "/security-credentials/"):
		w.Header().Set("X-Aws-Ec2-Metadata-Token-Ttl-Seconds", "60")
		_, _ = fmt.Fprint(w, "name")
	default:
		_, _ = fmt.Fprintf(w, `{"Code": "Success", "AccessKeyId": "issued", "SecretAccessKey": "s", "Token": "t", "Expiration": %q}`, expiry.Format(time.RFC3339))
	}
}

// withProfile serves a bucket that takes only the issuer's keys, and writes the default profile.
func withProfile(t *testing.T, profile string) *issuer {
	storetest.S3Behind(t, func(w http.ResponseWriter, request *http.Request, s3 http.Handler) {
		assert.Contains(t, request.Header.Get("Authorization"), "Credential=issued/")
		s3.ServeHTTP(w, request)
	})
	i, home := &issuer{}, t.TempDir()
	server := httptest.NewServer(i)
	t.Cleanup(server.Close)
	i.url = server.URL
	storetest.Setenv(t, []string{
		"HOME=" + home, "AWS_CONFIG_FILE=" + home + "/config", "AWS_SHARED_CREDENTIALS_FILE=" + home + "/none", "AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY=",
		"AWS_ENDPOINT_URL_STS=" + i.url, "AWS_ENDPOINT_URL_SSO=" + i.url, "AWS_EC2_METADATA_SERVICE_ENDPOINT=" + i.url, "AWS_EC2_METADATA_DISABLED=",
	})
	token := fmt.Sprintf("%s/.aws/sso/cache/%x.json", home, sha1.Sum([]byte("https://sso.example")))
	require.NoError(t, os.MkdirAll(filepath.Dir(token), 0o700))
	require.NoError(t, os.WriteFile(token, []byte(`{"accessToken": "a", "expiresAt": "2999-01-01T00:00:00Z"}`), 0o600))
	require.NoError(t, os.WriteFile(home+"/config", []byte("[profile base]\naws_access_key_id=base\naws_secret_access_key=s\n[default]\n"+profile), 0o600))
	return i
}

const (
	roleProfile = "role_arn=arn:aws:iam::123456789012:role/lake\nsource_profile=base"
	ssoProfile  = "sso_start_url=https://sso.example\nsso_region=us-east-1\nsso_account_id=1\nsso_role_name=lake"
)

func TestAFailedRefreshIsRetriedSigned(t *testing.T) {
	for _, profile := range []string{roleProfile, ssoProfile} {
		issuer := withProfile(t, profile)
		s := open(t, storetest.Bucket)
		put(t, s, "key", "text")
		issuer.failures.Store(4) // more than a login that never worked is allowed
		assert.Equal(t, "text", get(t, s, "key"))
		assert.Negative(t, issuer.failures.Load(), "the expired keys were used")
	}
}

func TestALoginThatNeverWorkedIsGivenUp(t *testing.T) {
	issuer := withProfile(t, roleProfile)
	issuer.failures.Store(1000)
	assert.ErrorContains(t, open(t, storetest.Bucket).Put(t.Context(), "key", nil), "check the profile")
	assert.EqualValues(t, 3, issuer.requests.Load())
}

func TestACredentialProcessIsNotQuoted(t *testing.T) {
	withProfile(t, "credential_process=echo hunter2")
	err := open(t, storetest.Bucket).Put(t.Context(), "key", nil)
	require.ErrorContains(t, err, "credential_process")
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestAMetadataAddressIsAskedOnlyIfAllowed(t *testing.T) {
	for _, container := range []bool{false, true} {
		issuer := withProfile(t, "defaults_mode=auto")
		if container {
			t.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", issuer.url+"/container")
		}
		_, err := store.Open(storetest.Bucket)
		require.ErrorContains(t, err, "ASPECTMILL_S3_IAM")
		require.Zero(t, issuer.requests.Load())
		t.Setenv("ASPECTMILL_S3_IAM", "true")
		put(t, open(t, storetest.Bucket), "key", "text")
	}
}

func TestABucketInAnotherRegionIsFollowed(t *testing.T) {
	for _, code := range []int{http.StatusMovedPermanently, http.StatusBadRequest} {
		bucket := storetest.S3Behind(t, func(w http.ResponseWriter, request *http.Request, s3 http.Handler) {
			w.Header().Set("X-Amz-Bucket-Region", "eu-west-2")
			if !strings.Contains(request.Header.Get("Authorization"), "/eu-west-2/s3/") {
				w.WriteHeader(code)
				return
			}
			s3.ServeHTTP(w, request)
		})
		put(t, open(t, bucket), "a/key", "text")
		assert.Equal(t, "text", get(t, open(t, bucket), "a/key"))
		assert.Equal(t, []string{"a/key"}, keys(t, open(t, bucket), "a/"))
	}
}
