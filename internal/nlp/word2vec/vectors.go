// Package word2vec trains word vectors (Mikolov et al. 2013: CBOW with negative sampling), and reads and
// writes them in the formats of the original tool, which gensim shares.
package word2vec

// Vectors holds one vector for each word, in order of falling frequency when they come from Train.
type Vectors struct {
	Words  []string
	Dim    int
	Values []float32 // [len(Words), Dim]
}

// Row returns the vector of Words[i].
func (v Vectors) Row(i int) []float32 { return v.Values[i*v.Dim : (i+1)*v.Dim] }
