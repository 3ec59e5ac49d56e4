package store

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"
	"github.com/minio/minio-go/v7"

	"aspectmill/schemas"
)

// The pointer to the latest run is a link in a folder and a JSON object on S3. A copy of a store
// may have lost it, or hold the other kind, or a text file or a whole folder in the link's place.
// Latest takes all those for no pointer. SetLatest clears them away, since they would go stale
// and keep erased text.
const (
	latestLink = "latest"
	latestKey  = "latest.json"
)

func (f folder) SetLatest(ctx context.Context, target string) error {
	link, aside := f.path(latestLink), schemas.Scratch+rand.Text()
	if info, err := os.Lstat(link); err == nil && info.IsDir() {
		if err := f.place(aside, func() error { return os.Rename(link, f.path(aside)) }); err != nil {
			return err
		}
	}
	if err := f.place(latestLink, func() error { return renameio.Symlink(filepath.Clean(target), link) }); err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(f.path(aside)), f.Delete(ctx, latestKey))
}

func (f folder) Latest(context.Context) (string, error) {
	target, err := os.Readlink(f.path(latestLink))
	if errors.Is(err, syscall.EINVAL) { // not a link
		err = fs.ErrNotExist
	}
	if err != nil {
		return "", err
	}
	return filepath.Clean(target) + "/", nil
}

func (f folder) Names(_ context.Context, under string) (names []string, err error) {
	entries, err := os.ReadDir(f.path(under))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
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
	err = b.fenced(ctx, latestKey, func() error {
		_, err := b.putOnce(ctx, latestKey, data, minio.PutObjectOptions{})
		return err
	})
	if err != nil {
		return err
	}
	for object, err := range b.List(ctx, latestLink) {
		if name, _, _ := strings.Cut(object.Key, "/"); name == latestLink {
			err = b.Delete(ctx, object.Key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *bucket) Latest(ctx context.Context) (string, error) {
	data, err := b.Get(ctx, latestKey)
	var pointer latestPointer
	if err == nil && json.Unmarshal(data, &pointer) != nil {
		err = fs.ErrNotExist
	}
	return pointer.Folder, err
}

func (b *bucket) Names(ctx context.Context, under string) ([]string, error) {
	return retry(ctx, b, under, func() (names []string, _ error) {
		for info := range b.client().ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: b.prefix + under}) {
			if info.Err != nil {
				return nil, info.Err
			}
			names = append(names, strings.TrimSuffix(strings.TrimPrefix(info.Key, b.prefix+under), "/"))
		}
		return names, ctx.Err() // a cancelled listing ends silently
	})
}
