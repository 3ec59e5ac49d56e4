package search

import (
	"aspectmill/internal/platform/columnar"
	"aspectmill/internal/statements"
	"aspectmill/internal/themes"
)

// Index is what a search scans of one review. The themes read the same vectors.
type Index struct {
	ItemHash uint64        // see schemas.HashID
	Entries  columnar.View // for each statement: its vector, and then the signature of its words
}

const (
	vectorBytes = len(statements.Vector{})
	entryBytes  = vectorBytes + len(themes.Signature{})
)

// Add appends a statement's entry.
func (x *Index) Add(vector statements.Vector, words themes.Signature) {
	x.Entries = append(append(x.Entries, vector[:]...), words[:]...)
}

// Pick returns the index with the entries of some statements, in that order.
func (x *Index) Pick(statements []int) Index {
	picked := Index{ItemHash: x.ItemHash}
	for _, i := range statements {
		picked.Entries = append(picked.Entries, x.Entries[i*entryBytes:][:entryBytes]...)
	}
	return picked
}

// StatementVector returns the vector of the review's i-th statement.
func (x *Index) StatementVector(i int) *statements.Vector {
	return (*statements.Vector)(x.Entries[i*entryBytes:])
}

func (x *Index) signature(i int) *themes.Signature {
	return (*themes.Signature)(x.Entries[i*entryBytes+vectorBytes:])
}
