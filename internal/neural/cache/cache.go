// Package cache keeps downloads in the user's cache folder, where any number of processes can share them.
package cache

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Ensure returns the cache's folder called name. If it is not there yet, fill writes its files first.
// One process fills while the others wait, and the folder appears complete or not at all.
func Ensure(ctx context.Context, name string, fill func(dir string) error) (_ string, err error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("find a folder for downloads: %w", err)
	}
	dir := filepath.Join(root, "aspectmill", filepath.FromSlash(name))
	if exists(dir) { // checked before locking, so that a filled cache may be read-only
		return dir, nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", fmt.Errorf("lock %s: %w", dir, err)
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	if exists(dir) {
		return dir, nil
	}

	partial := dir + ".partial"
	if err := errors.Join(os.RemoveAll(partial), os.Mkdir(partial, 0o755)); err != nil {
		return "", err
	}
	if err := fill(partial); err != nil {
		return "", errors.Join(err, os.RemoveAll(partial))
	}
	return dir, os.Rename(partial, dir)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Save writes content to path and syncs it, so that a power cut cannot leave a short file in a finished folder.
func Save(path string, content io.Reader) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Sync(), file.Close())
}

// SHA256 returns a file's checksum in hexadecimal.
func SHA256(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), errors.Join(err, file.Close())
}

// Verify returns an error unless the file has the checksum want.
func Verify(path, want string) error {
	got, err := SHA256(path)
	if err == nil && got != want {
		err = fmt.Errorf("%s has SHA-256 %s, not the pinned %s: the download is damaged or the server has another file",
			filepath.Base(path), got, want)
	}
	return err
}
