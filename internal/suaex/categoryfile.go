package suaex

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// maxExamples bounds what a category's examples cost the encoder.
const maxExamples = 200

// ParseCategoriesYAML reads a list of entries that have a name, and may have words and like. Its errors give the line.
func ParseCategoriesYAML(file string) (categories []Category, err error) {
	var document, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(file))
	if err := decoder.Decode(&document); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.SequenceNode || len(document.Content[0].Content) == 0 ||
		!errors.Is(decoder.Decode(&second), io.EOF) {
		return nil, errors.New(`the file must be one list of categories, each starting with "- name:"`)
	}
	for _, node := range document.Content[0].Content {
		category, err := parseEntry(node)
		if err == nil {
			categories, err = appendCategory(categories, category)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", node.Line, err)
		}
	}
	return categories, nil
}

// phrases is a list of text, which may be written as one string.
type phrases []string

func (p *phrases) UnmarshalYAML(node *yaml.Node) error {
	*p = phrases{node.Value}
	if node.Kind != yaml.ScalarNode && node.Decode((*[]string)(p)) != nil {
		return errors.New(`name, words and like hold text: put quotes round any that has ": " in it`)
	}
	for i, phrase := range *p {
		(*p)[i] = strings.Join(strings.Fields(phrase), " ")
	}
	return nil
}

func parseEntry(node *yaml.Node) (c Category, err error) {
	entry := map[string]phrases{"name": {strings.TrimSpace(node.Value)}} // a name may stand alone
	if node.Kind == yaml.MappingNode {
		if err := node.Decode(&entry); err != nil {
			return c, err
		}
	}
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if key := node.Content[i].Value; !slices.Contains([]string{"name", "words", "like"}, key) {
			return c, fmt.Errorf("unknown key %q: use name, words and like", key)
		}
	}
	if len(entry["name"]) != 1 || !hasLetter(entry["name"][0]) {
		return c, errors.New(`give the category one name, as in "- name: delivery"`)
	}
	c = Category{Name: entry["name"][0], Words: entry["words"], Like: entry["like"]}
	switch {
	case strings.HasPrefix(c.Name, "#") || strings.ContainsAny(c.Name+strings.Join(c.Words, ""), ",=+"): // categories.txt must read back
		return c, errors.New("a name or a word cannot hold , = or +, nor a name start with #: write words as a list, [late, courier]")
	case slices.Contains(c.Words, "") || slices.ContainsFunc(c.Like, func(example string) bool { return !hasLetter(example) }):
		return c, errors.New("an entry under words or like has no words: fill it in, or remove it")
	case len(c.Like) > maxExamples:
		return c, fmt.Errorf("%q has more than %d examples: keep the clearest", c.Name, maxExamples)
	}
	return c, nil
}

func hasLetter(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) }
