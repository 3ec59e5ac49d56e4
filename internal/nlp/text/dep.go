package text

import (
	"slices"
	"strings"
)

// Dep is a Universal Dependencies relation. Content words are the heads: in "the tone is warm",
// "warm" is the root, with "tone" as its Nsubj and "is" as its Cop.
type Dep uint8

// The relations. The embedded weights depend on their order.
const (
	NoDep       Dep = iota // not parsed yet
	Root                   // head of the sentence
	Acl                    // clause that modifies a noun
	AclRelcl               // relative clause
	Advcl                  // adverbial clause
	Advmod                 // adverb, and negation by "not"
	Amod                   // adjective that modifies a noun
	Appos                  // apposition
	Aux                    // auxiliary verb
	AuxPass                // passive auxiliary
	Case                   // preposition or possessive ending
	Cc                     // coordinating conjunction, under the conjunct that follows it
	Ccomp                  // clausal complement with its own subject
	Compound               // noun that modifies a noun
	CompoundPrt            // particle of a phrasal verb
	Conj                   // later conjunct, under the first
	Cop                    // copula, under its predicate
	Csubj                  // clausal subject
	Det                    // determiner, and negation by "no"
	Discourse              // interjection or emoticon
	Expl                   // expletive "it" or "there"
	Fixed                  // part of a fixed expression
	Flat                   // part of a name
	Goeswith               // part of a word split by mistake
	Iobj                   // indirect object
	List                   // item of a list
	Mark                   // subordinating word, and infinitival "to"
	Nmod                   // noun that modifies a noun, mostly through a preposition
	NmodPoss               // possessor
	Nsubj                  // subject
	NsubjPass              // subject of a passive
	Nummod                 // number
	Obj                    // object
	Obl                    // noun that modifies a verb or adjective, mostly through a preposition
	Parataxis              // clause set beside another with no conjunction
	Punct                  // punctuation
	Vocative               // person addressed
	Xcomp                  // complement with no subject of its own
	OtherDep               // any other relation
)

var depNames = [...]string{
	NoDep: "_", Root: "root", Acl: "acl", AclRelcl: "acl:relcl", Advcl: "advcl",
	Advmod: "advmod", Amod: "amod", Appos: "appos", Aux: "aux", AuxPass: "aux:pass",
	Case: "case", Cc: "cc", Ccomp: "ccomp", Compound: "compound", CompoundPrt: "compound:prt",
	Conj: "conj", Cop: "cop", Csubj: "csubj", Det: "det", Discourse: "discourse",
	Expl: "expl", Fixed: "fixed", Flat: "flat", Goeswith: "goeswith", Iobj: "iobj",
	List: "list", Mark: "mark", Nmod: "nmod", NmodPoss: "nmod:poss", Nsubj: "nsubj",
	NsubjPass: "nsubj:pass", Nummod: "nummod", Obj: "obj", Obl: "obl", Parataxis: "parataxis",
	Punct: "punct", Vocative: "vocative", Xcomp: "xcomp", OtherDep: "dep",
}

// ParseDep returns the relation with the given name, such as "nsubj:pass".
// A subtype that has no constant of its own gives its main type: "obl:agent" is Obl.
func ParseDep(name string) (Dep, bool) {
	i := slices.Index(depNames[:], name)
	if i < 0 {
		main, _, _ := strings.Cut(name, ":")
		i = slices.Index(depNames[:], main)
	}
	return Dep(max(i, 0)), i >= 0
}

// String returns the relation's Universal Dependencies name.
func (d Dep) String() string { return depNames[d] }
