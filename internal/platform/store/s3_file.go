package store

import (
	"context"
	"fmt"
	"io"

	"github.com/minio/minio-go/v7"
)

// blockSize is how much of an open object one request fetches. An outage then costs a block, not
// the hours already spent on a large input.
const blockSize = 8 << 20

func (b *bucket) Open(ctx context.Context, key string) (io.ReadCloser, error) {
	info, err := retry(ctx, b, key, func() (minio.ObjectInfo, error) {
		return b.client().StatObject(ctx, b.name, b.prefix+key, minio.StatObjectOptions{})
	})
	if err != nil {
		return nil, err
	}
	fetch := func(start int64) ([]byte, error) {
		var options minio.GetObjectOptions
		options.Set("Range", fmt.Sprintf("bytes=%d-%d", start, min(start+blockSize, info.Size)-1))
		block, etag, err := b.get(ctx, key, options)
		if err == nil && (etag != info.ETag || int64(len(block)) != min(blockSize, info.Size-start)) {
			err = fmt.Errorf("%s/%s changed while it was being read", b.URL(), key)
		}
		return block, err
	}
	return io.NopCloser(&blocks{fetch: fetch, size: info.Size}), nil
}

// blocks reads an object a block at a time.
type blocks struct {
	fetch         func(start int64) ([]byte, error)
	fetched, size int64
	unread        []byte
}

func (b *blocks) Read(p []byte) (int, error) {
	if len(b.unread) == 0 {
		if b.fetched == b.size {
			return 0, io.EOF
		}
		block, err := b.fetch(b.fetched)
		if err != nil {
			return 0, err
		}
		b.unread, b.fetched = block, b.fetched+int64(len(block))
	}
	n := copy(p, b.unread)
	b.unread = b.unread[n:]
	return n, nil
}
