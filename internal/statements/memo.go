package statements

import (
	"encoding/binary"
	"errors"
	"os"
	"slices"

	"github.com/cespare/xxhash/v2"

	"aspectmill/internal/neural/onnx"
)

// memo keeps the outputs of a slow model in a file, so that a second training, or one that was stopped, does not wait for them again.
// A record is a key's hash in eight bytes, a count in four, and so many floats.
type memo struct {
	file *os.File
	rows map[uint64][]float32
}

const memoHeader = 12

func openMemo(path string) (*memo, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	content, err := os.ReadFile(path)
	m, whole := &memo{file, map[uint64][]float32{}}, 0
	for rest := content; len(rest) >= memoHeader; rest = content[whole:] {
		count := int(binary.LittleEndian.Uint32(rest[8:]))
		if len(rest) < memoHeader+4*count {
			break
		}
		row := onnx.Zeros(count)
		whole += memoHeader + copy(row.Raw(), rest[memoHeader:])
		m.rows[binary.LittleEndian.Uint64(rest)] = row.Floats
	}
	if err == nil {
		err = file.Truncate(int64(whole)) // a record that a crash cut short
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return m, nil
}

// get returns the row for each key. It calls compute with the indices of those that are missing, some at a time.
func (m *memo) get(keys []string, compute func(missing []int) ([][]float32, error)) ([][]float32, error) {
	const atOnce = 2000
	var missing []int
	for i, key := range keys {
		hash := xxhash.Sum64String(key)
		if _, known := m.rows[hash]; !known {
			missing, m.rows[hash] = append(missing, i), nil
		}
	}
	for group := range slices.Chunk(missing, atOnce) {
		rows, err := compute(group)
		if err != nil {
			return nil, err
		}
		var records []byte
		for i, row := range rows {
			hash := xxhash.Sum64String(keys[group[i]])
			m.rows[hash] = row
			records = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(records, hash), uint32(len(row)))
			records = append(records, onnx.Floats(row).Raw()...)
		}
		if _, err := m.file.Write(records); err != nil {
			return nil, err
		}
	}
	rows := make([][]float32, len(keys))
	for i, key := range keys {
		rows[i] = m.rows[xxhash.Sum64String(key)]
	}
	return rows, nil
}
