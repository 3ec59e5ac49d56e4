package store

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/minio/minio-go/v7"
)

// blockSize is how much of an open object one request fetches. An outage then costs a block, not
// the hours already spent on a large input.
const blockSize = 8 << 20

func (b *bucket) Open(ctx context.Context, key string) (File, error) {
	info, err := retry(ctx, b, key, func() (minio.ObjectInfo, error) {
		return b.client.StatObject(ctx, b.name, b.prefix+key, minio.StatObjectOptions{})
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
	return sectionFile{io.NewSectionReader(&blocks{fetch: fetch}, 0, info.Size)}, nil
}

type sectionFile struct{ *io.SectionReader }

func (sectionFile) Close() error { return nil }

// blocks reads through the block fetched last. Its caller keeps within the object.
type blocks struct {
	fetch func(start int64) ([]byte, error)

	mu    sync.Mutex
	start int64
	block []byte
}

func (b *blocks) ReadAt(p []byte, offset int64) (n int, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for n < len(p) {
		at := offset + int64(n)
		if start := at - at%blockSize; b.block == nil || start != b.start {
			block, err := b.fetch(start)
			if err != nil {
				return n, err
			}
			b.start, b.block = start, block
		}
		n += copy(p[n:], b.block[at-b.start:])
	}
	return n, nil
}
