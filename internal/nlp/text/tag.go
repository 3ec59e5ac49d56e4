package text

import "slices"

// Tag is a Penn Treebank part of speech, as the English Web Treebank uses them.
type Tag uint8

// The tags. The embedded weights depend on their order.
const (
	NoTag        Tag = iota // not tagged yet
	NN                      // noun
	NNS                     // plural noun
	NNP                     // proper noun
	NNPS                    // plural proper noun
	VB                      // verb, base form
	VBD                     // verb, past tense
	VBG                     // verb, -ing form
	VBN                     // verb, past participle
	VBP                     // verb, present
	VBZ                     // verb, present, third person singular
	JJ                      // adjective
	JJR                     // comparative adjective
	JJS                     // superlative adjective
	RB                      // adverb, and "not"
	RBR                     // comparative adverb
	RBS                     // superlative adverb
	AFX                     // affix
	ADD                     // web or e-mail address
	CC                      // coordinating conjunction
	CD                      // number
	DT                      // determiner
	EX                      // existential "there"
	FW                      // foreign word
	GW                      // part of a word split by mistake
	IN                      // preposition or subordinating conjunction
	LS                      // list marker
	MD                      // modal verb
	PDT                     // predeterminer
	POS                     // possessive ending
	PRP                     // personal pronoun
	PRPS                    // possessive pronoun
	RP                      // particle
	SYM                     // symbol
	TO                      // infinitival "to"
	UH                      // interjection
	WDT                     // wh-determiner
	WP                      // wh-pronoun
	WPS                     // "whose"
	WRB                     // wh-adverb
	Currency                // currency sign
	Period                  // mark that ends a sentence
	Comma                   // comma, and marks used like one
	Colon                   // colon or dash
	HYPH                    // hyphen
	NFP                     // emoticon, emoji or decoration
	OpenQuote               // opening quote
	CloseQuote              // closing quote
	OpenBracket             // opening bracket
	CloseBracket            // closing bracket
)

var tagNames = [...]string{
	NoTag: "_", NN: "NN", NNS: "NNS", NNP: "NNP", NNPS: "NNPS", VB: "VB", VBD: "VBD",
	VBG: "VBG", VBN: "VBN", VBP: "VBP", VBZ: "VBZ", JJ: "JJ", JJR: "JJR", JJS: "JJS",
	RB: "RB", RBR: "RBR", RBS: "RBS", AFX: "AFX", ADD: "ADD", CC: "CC", CD: "CD",
	DT: "DT", EX: "EX", FW: "FW", GW: "GW", IN: "IN", LS: "LS", MD: "MD",
	PDT: "PDT", POS: "POS", PRP: "PRP", PRPS: "PRP$", RP: "RP", SYM: "SYM", TO: "TO",
	UH: "UH", WDT: "WDT", WP: "WP", WPS: "WP$", WRB: "WRB", Currency: "$", Period: ".",
	Comma: ",", Colon: ":", HYPH: "HYPH", NFP: "NFP", OpenQuote: "``", CloseQuote: "''", OpenBracket: "-LRB-",
	CloseBracket: "-RRB-",
}

// ParseTag returns the tag with the given treebank name, such as "PRP$".
func ParseTag(name string) (Tag, bool) {
	i := slices.Index(tagNames[:], name)
	return Tag(max(i, 0)), i >= 0
}

// String returns the tag's treebank name.
func (t Tag) String() string { return tagNames[t] }

// IsNoun reports whether the tag is a common or proper noun's.
func (t Tag) IsNoun() bool { return NN <= t && t <= NNPS }

// IsVerb reports whether the tag is a verb's. Modals are not verbs.
func (t Tag) IsVerb() bool { return VB <= t && t <= VBZ }

// IsAdjective reports whether the tag is an adjective's, of any degree.
func (t Tag) IsAdjective() bool { return JJ <= t && t <= JJS }

// IsAdverb reports whether the tag is an adverb's, of any degree.
func (t Tag) IsAdverb() bool { return RB <= t && t <= RBS }

// IsPunct reports whether the tag is a punctuation mark's.
func (t Tag) IsPunct() bool { return t >= Period }
