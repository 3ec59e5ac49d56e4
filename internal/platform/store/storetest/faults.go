package storetest

import (
	"context"
	"errors"
	"hash/fnv"
	"math/rand/v2"
	"strings"
	"sync"

	"aspectmill/internal/platform/store"
)

// ErrInjected is the failure that Faults gives.
var ErrInjected = errors.New("injected fault")

// Points wraps a store, and calls Visit before and after each read and write. A point's name is
// the moment, the method and the key's first folder, such as "after create tasks". If Visit returns
// an error, so does the method: after a write, that is a reply lost.
type Points struct {
	store.Store
	Visit func(point, key string) error
}

func (p Points) around(method, key string, call func() error) error {
	folder, _, _ := strings.Cut(key, "/")
	if err := p.Visit("before "+method+" "+folder, key); err != nil {
		return err
	}
	err := call()
	if fault := p.Visit("after "+method+" "+folder, key); fault != nil {
		return fault
	}
	return err
}

// Get implements store.Store.
func (p Points) Get(ctx context.Context, key string) (data []byte, err error) {
	err = p.around("get", key, func() (err error) {
		data, err = p.Store.Get(ctx, key)
		return err
	})
	return data, err
}

// Put implements store.Store.
func (p Points) Put(ctx context.Context, key string, data []byte) error {
	return p.around("put", key, func() error { return p.Store.Put(ctx, key, data) })
}

// Create implements store.Store.
func (p Points) Create(ctx context.Context, key string, data []byte) error {
	return p.around("create", key, func() error { return p.Store.Create(ctx, key, data) })
}

// Delete implements store.Store.
func (p Points) Delete(ctx context.Context, key string) error {
	return p.around("delete", key, func() error { return p.Store.Delete(ctx, key) })
}

// Faults returns a Visit that fails at one point, for about half of the keys, once for each. The
// seed picks the keys, whatever the order of the calls.
func Faults(point string, seed uint64) func(point, key string) error {
	var failed sync.Map
	return func(at, key string) error {
		hash := fnv.New64a()
		_, _ = hash.Write([]byte(key)) // cannot fail
		if at != point || rand.NewPCG(seed, hash.Sum64()).Uint64()%2 == 0 {
			return nil
		}
		if _, again := failed.LoadOrStore(key, true); again {
			return nil
		}
		return ErrInjected
	}
}
