package language

import (
	_ "embed"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"aspectmill/internal/nlp/text"
)

//go:embed signs.txt
var signsFile string

// set holds languages, as bits by their place in signs.codes.
type set uint64

const (
	english     set = 1       // the file's first line
	otherScript set = 1 << 63 // stands for every language that the file leaves to its script to tell
)

// signs are the words and letters that speak for each language.
type signs struct {
	codes   []string
	words   map[string]set
	endings map[string]set
	letters map[rune]set
	latin   set // those written in the Latin alphabet, but for English
}

var known = sync.OnceValue(func() (s signs) {
	s.words, s.endings, s.letters = map[string]set{}, map[string]set{}, map[rune]set{}
	for line := range strings.Lines(strings.ReplaceAll(signsFile, "\n ", " ")) {
		if line[0] == '#' {
			continue
		}
		fields, language := strings.Split(line, "|"), set(1)<<len(s.codes)
		s.codes = append(s.codes, strings.TrimSpace(fields[0]))
		for _, letter := range strings.TrimSpace(fields[1]) {
			s.letters[letter] |= language
		}
		for word := range strings.FieldsSeq(fields[2]) {
			if ending, ok := strings.CutPrefix(word, "-"); ok {
				s.endings[ending] |= language
				continue
			}
			s.words[word] |= language
			if word[0] < utf8.RuneSelf {
				s.latin |= language &^ english
			}
		}
	}
	return s
})

var (
	loanWords = text.Set("café décor entrée entrées fiancé fiancée crème brûlée naïve sauté jalapeño piña cliché résumé rosé façade")
	// particles say nothing of a sentence's language where they are part of a name: "La Quinta", "Casa de la Playa".
	particles = text.Set("la las los el de del le les du des di da do dos van von der den al il y e o")
)

// What each sign is worth. They are tuned on the .train sets.
const (
	commonWord     = 1.0
	dictionaryWord = 0.4  // for English
	ownLetters     = 0.8  // a word with letters that English lacks, for the languages that have them
	strangeWord    = 0.25 // for every other language
	unspacedLetter = 0.5
	commonEnding   = 0.4
	loneLetter     = 0.45
	nameShare      = 0.5 // of those, for a word with a capital
)

// votes are the evidence for each language of a set.
type votes [64]float32

func (v *votes) add(languages set, weight float32) {
	for i := range languages.each {
		v[i] += weight
	}
}

// weigh adds what a sentence's words say.
func (v *votes) weigh(source string, tokens text.Tokens) {
	s := known()
	capital := func(i int) bool {
		r, _ := utf8.DecodeRuneInString(tokens[min(i, len(tokens)-1)].In(source))
		return unicode.IsUpper(r)
	}
	for i, token := range tokens {
		if particles[token.Norm] && (capital(i+1) || i > 0 && capital(i-1) && capital(i+2)) && !isShouted(token.In(source)) {
			continue
		}
		word := token.Norm
		if elided, rest, ok := strings.Cut(word, "'"); ok && s.words[word] == 0 && s.words[elided]&^english != 0 && len(rest) > 1 {
			v.add(s.words[elided]&^english, commonWord) // "l'écran"
			word = rest
		}
		v.weighWord(s, word, i > 0 && capital(i))
	}
}

func isShouted(word string) bool { return len(word) > 1 && word == strings.ToUpper(word) }

func (v *votes) weighWord(s signs, word string, mayBeName bool) {
	listed := s.words[word]
	if len(word) == 1 && listed&english == 0 { // it may be an initial, or a word spelt out
		v.add(listed, loneLetter)
		return
	}
	v.add(listed, commonWord)
	if listed&english != 0 {
		return
	}
	weight := float32(1)
	if mayBeName {
		weight = nameShare
	}
	switch first, _ := utf8.DecodeRuneInString(word); {
	case text.Unspaced(first):
		v.add(otherScript, unspacedLetter)
	case !unicode.IsLetter(first) || unicode.Is(unicode.Common, first): // "𝐛𝐨𝐥𝐝" is in no script
	case !unicode.Is(unicode.Latin, first):
		if utf8.RuneCountInString(word) > 1 && listed == 0 { // a letter alone is a symbol
			v.add(s.writing(word, ^set(0)&^s.latin&^english&^otherScript, otherScript), commonWord)
		}
	case loanWords[word] || len(word) > 2 && text.InDictionary(word):
		v.add(english, weight*dictionaryWord)
	case listed != 0:
	case len(word) > utf8.RuneCountInString(word):
		v.add(s.writing(word, s.latin, s.latin), weight*ownLetters)
		v.add(s.ending(word), weight*commonEnding)
	case len(word) > 2 && !strings.ContainsAny(word, "0123456789.-"):
		v.add(s.ending(word), weight*commonEnding)
		if !mayBeName {
			v.add(s.latin, strangeWord)
		}
	}
}

// ending returns the languages in which the word's longest listed ending is common.
func (s signs) ending(word string) set {
	const stem, longest = 3, 7 // bytes
	for at := max(stem, len(word)-longest); at < len(word); at++ {
		if languages := s.endings[word[at:]]; languages != 0 {
			return languages
		}
	}
	return 0
}

// writing returns those of some languages that have every letter of a word, or otherwise if none has.
func (s signs) writing(word string, among, otherwise set) set {
	for _, r := range word {
		if r >= utf8.RuneSelf && unicode.IsLetter(r) {
			among &= s.letters[r]
		}
	}
	if among == 0 {
		return otherwise
	}
	return among
}
