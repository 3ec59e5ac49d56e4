package schemas

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

// Blob names bytes by their hash, as "sha256:" and 64 hex digits. Blobs never change, so two
// writers of one blob cannot damage each other.
type Blob string

// BlobFolder holds every blob.
const BlobFolder = "objects/"

const blobScheme = "sha256:"

var blobPattern = regexp.MustCompile(blobScheme + "[0-9a-f]{64}")

// BlobOf returns the name that data has as a blob.
func BlobOf(data []byte) Blob { return Blob(fmt.Sprintf("%s%x", blobScheme, sha256.Sum256(data))) }

// BlobWith returns the name of the blob that has a SHA-256, given in hex.
func BlobWith(checksum string) Blob { return Blob(blobScheme + checksum) }

// Key is where the blob lies. Blobs are spread over 256 folders.
func (b Blob) Key() string {
	hash := strings.TrimPrefix(string(b), blobScheme)
	return fmt.Sprintf("%s%.2s/%s", BlobFolder, hash, hash)
}

// BlobsIn returns the blobs that a JSON document names.
func BlobsIn(document []byte) []Blob {
	var blobs []Blob
	for _, name := range blobPattern.FindAll(document, -1) {
		blobs = append(blobs, Blob(name))
	}
	return blobs
}

// ReplaceBlobs returns a JSON document with another name for each blob that BlobsIn finds in it.
func ReplaceBlobs(document []byte, replace func(position int, blob Blob) Blob) []byte {
	position := -1
	return blobPattern.ReplaceAllFunc(document, func(name []byte) []byte {
		position++
		return []byte(replace(position, Blob(name)))
	})
}

// Valid reports whether a name has the form of a blob's, and so cannot lead out of BlobFolder.
func (b Blob) Valid() bool {
	return len(b) == len(blobScheme)+2*sha256.Size && blobPattern.MatchString(string(b))
}

// Rows names a blob that holds a []T as Arrow IPC.
type Rows[T any] Blob

// Value names a blob that holds one struct, such as a fitted model.
type Value[T any] Blob
