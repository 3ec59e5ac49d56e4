package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// outage is how long a call keeps trying a store that is down or overloaded.
const outage = 2 * time.Minute

type bucket struct {
	client       *minio.Client
	name, prefix string // prefix is empty or ends in a slash
}

func openS3(location string) (Store, error) {
	name, prefix, _ := strings.Cut(strings.TrimPrefix(location, s3Scheme), "/")
	if name == "" {
		return nil, fmt.Errorf("%s names no bucket; write s3://BUCKET/PREFIX", location)
	}
	if prefix = strings.Trim(path.Clean("/"+prefix), "/"); prefix != "" {
		prefix += "/"
	}
	endpoint, err := url.Parse(cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), "https://s3.amazonaws.com"))
	if err != nil || endpoint.Host == "" { // the error would repeat any password in the URL
		return nil, errors.New("AWS_ENDPOINT_URL is not a URL such as https://HOST:PORT")
	}
	keys, err := s3Credentials()
	if err != nil {
		return nil, err
	}
	client, err := minio.New(endpoint.Host, &minio.Options{
		Creds:      keys,
		Secure:     endpoint.Scheme != "http",
		Region:     cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
		MaxRetries: 1, // retry below is the only loop
	})
	return &bucket{client, name, prefix}, err
}

// s3Credentials asks a role's endpoint only where the environment names one, and never settles
// for anonymous access as minio-go's own chain does.
func s3Credentials() (*credentials.Credentials, error) {
	providers := []credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}}
	if os.Getenv("ASPECTMILL_S3_IAM") == "true" || os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE") != "" {
		providers = append(providers, &credentials.IAM{})
	}
	chain := credentials.NewChainCredentials(providers)
	if keys, err := chain.GetWithContext(nil); err != nil || keys.AccessKeyID == "" {
		return nil, errors.New("no S3 credentials: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, " +
			"or AWS_PROFILE, or ASPECTMILL_S3_IAM=true for the machine's role")
	}
	return chain, nil
}

// errChanged means that a write's condition did not hold.
var errChanged = fs.ErrExist

// retry repeats a call while its failure may pass, and turns S3's errors into this package's.
func retry[T any](ctx context.Context, b *bucket, key string, call func() (T, error)) (T, error) {
	result, err := backoff.Retry(ctx, func() (T, error) {
		result, err := call()
		switch response := minio.ToErrorResponse(err); {
		case err == nil:
		case response.Code == minio.NoSuchKey:
			err = backoff.Permanent(fs.ErrNotExist)
		case response.StatusCode == http.StatusPreconditionFailed:
			err = backoff.Permanent(errChanged)
		case response.StatusCode == http.StatusConflict, response.StatusCode == http.StatusTooManyRequests,
			response.Code == "RequestTimeout":
		case response.StatusCode >= 300 && response.StatusCode < 500, response.StatusCode == http.StatusInsufficientStorage:
			err = backoff.Permanent(err)
		}
		return result, err
	}, backoff.WithMaxElapsedTime(outage), backoff.WithBackOff(&backoff.ExponentialBackOff{
		InitialInterval: 100 * time.Millisecond, RandomizationFactor: 0.5, Multiplier: 2, MaxInterval: 3 * time.Second,
	}))
	if err != nil {
		err = fmt.Errorf("%s/%s: %w", b.URL(), key, err)
	}
	return result, err
}

func (b *bucket) URL() string { return strings.TrimSuffix(s3Scheme+b.name+"/"+b.prefix, "/") }

func (b *bucket) Get(ctx context.Context, key string) ([]byte, error) {
	data, _, err := b.get(ctx, key)
	return data, err
}

func (b *bucket) get(ctx context.Context, key string) (data []byte, etag string, err error) {
	data, err = retry(ctx, b, key, func() ([]byte, error) {
		body, info, _, err := minio.Core{Client: b.client}.GetObject(ctx, b.name, b.prefix+key, minio.GetObjectOptions{})
		if err != nil {
			return nil, err
		}
		etag = info.ETag
		data, err := io.ReadAll(body)
		return data, errors.Join(err, body.Close())
	})
	return data, etag, err
}

func (b *bucket) Open(ctx context.Context, key string) (File, error) {
	return retry(ctx, b, key, func() (File, error) {
		object, err := b.client.GetObject(ctx, b.name, b.prefix+key, minio.GetObjectOptions{})
		if err == nil {
			_, err = object.Stat() // GetObject itself sends no request
		}
		return object, err
	})
}

func (b *bucket) Put(ctx context.Context, key string, data []byte) error {
	_, err := b.put(ctx, key, data, minio.PutObjectOptions{})
	return err
}

func (b *bucket) Create(ctx context.Context, key string, data []byte) error {
	var options minio.PutObjectOptions
	options.SetMatchETagExcept("*")
	_, err := b.put(ctx, key, data, options)
	return err
}

func (b *bucket) put(ctx context.Context, key string, data []byte, options minio.PutObjectOptions) (etag string, err error) {
	options.DisableMultipart = true // a multipart upload drops its conditions
	options.SendContentMd5, options.DisableContentSha256 = true, true
	return retry(ctx, b, key, func() (string, error) {
		info, err := b.client.PutObject(ctx, b.name, b.prefix+key, bytes.NewReader(data), int64(len(data)), options)
		return info.ETag, err
	})
}

func (b *bucket) Copy(ctx context.Context, from, to string) error {
	_, err := retry(ctx, b, from, func() (minio.UploadInfo, error) {
		return b.client.CopyObject(ctx, minio.CopyDestOptions{Bucket: b.name, Object: b.prefix + to},
			minio.CopySrcOptions{Bucket: b.name, Object: b.prefix + from})
	})
	return err
}

func (b *bucket) Delete(ctx context.Context, key string) error {
	_, err := retry(ctx, b, key, func() (struct{}, error) {
		return struct{}{}, b.client.RemoveObject(ctx, b.name, b.prefix+key, minio.RemoveObjectOptions{})
	})
	return err
}

func (b *bucket) List(ctx context.Context, folder string) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		options := minio.ListObjectsOptions{Prefix: b.prefix + folder, Recursive: true}
		stopped := false
		_, err := retry(ctx, b, folder, func() (struct{}, error) {
			for info := range b.client.ListObjectsIter(ctx, b.name, options) {
				if info.Err != nil {
					return struct{}{}, info.Err
				}
				options.StartAfter = info.Key
				if stopped = !yield(Object{strings.TrimPrefix(info.Key, b.prefix), info.Size, info.LastModified, info.ETag}, nil); stopped {
					break
				}
			}
			return struct{}{}, ctx.Err() // a cancelled listing ends silently
		})
		if err != nil && !stopped {
			yield(Object{}, err)
		}
	}
}

// latestPointer is the content of latest.json.
type latestPointer struct {
	Folder string `json:"folder"` // under the store
	URL    string `json:"url"`
}

func (b *bucket) SetLatest(ctx context.Context, folder string) error {
	data, err := json.Marshal(latestPointer{folder, b.URL() + "/" + folder})
	if err != nil {
		return err
	}
	return b.Put(ctx, "latest.json", data)
}

func (b *bucket) Latest(ctx context.Context) (string, error) {
	var pointer latestPointer
	err := GetJSON(ctx, b, "latest.json", &pointer)
	return pointer.Folder, err
}
