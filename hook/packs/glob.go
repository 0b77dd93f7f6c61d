package packs

import (
	"errors"
	"strings"
)

// maxAlternatives bounds what the brackets of one word may multiply to.
const maxAlternatives = 4096

// alternatives spells out a word such as "volume(|s)|vol".
func alternatives(word string) ([]string, error) {
	all, rest, err := readAlternatives(word)
	if err == nil && rest != "" {
		err = errors.New(`has a ")" without a "("`)
	}
	return all, err
}

func readAlternatives(text string) (all []string, rest string, err error) {
	current := []string{""}
	for text != "" && text[0] != ')' {
		var endings []string
		switch text[0] {
		case '|':
			all, current, text = append(all, current...), []string{""}, text[1:]
			continue
		case '(':
			if endings, text, err = readAlternatives(text[1:]); err != nil {
				return nil, "", err
			}
			if text == "" {
				return nil, "", errors.New(`has a "(" without a ")"; a space ends a word, even in brackets`)
			}
			text = text[1:]
		default:
			end := strings.IndexAny(text, "|()")
			if end < 0 {
				end = len(text)
			}
			endings, text = []string{text[:end]}, text[end:]
		}
		if len(current)*len(endings) > maxAlternatives {
			return nil, "", errors.New("has too many alternatives")
		}
		longer := make([]string, 0, len(current)*len(endings))
		for _, start := range current {
			for _, ending := range endings {
				longer = append(longer, start+ending)
			}
		}
		current = longer
	}
	return append(all, current...), text, nil
}

// globs are lower-case alternatives in which * is any text, % any text without a slash, and \* a star.
type globs []string

func (g globs) match(text string) bool {
	text = strings.ToLower(text)
	for _, glob := range g {
		if matchGlob(glob, text) {
			return true
		}
	}
	return false
}

// matchGlob tracks every place in text that the glob so far can reach, so that no input makes it backtrack.
func matchGlob(glob, text string) bool {
	wild := strings.IndexAny(glob, `*%\`)
	if wild < 0 {
		return glob == text
	}
	if !strings.HasPrefix(text, glob[:wild]) {
		return false
	}
	reached := make([]bool, len(text)+1)
	reached[wild] = true
	for at := wild; at < len(glob); at++ {
		c := glob[at]
		if c == '\\' && at+1 < len(glob) {
			at++
			c = glob[at]
		} else if c == '*' || c == '%' {
			for i := range len(text) {
				reached[i+1] = reached[i+1] || reached[i] && (c == '*' || text[i] != '/')
			}
			continue
		}
		for i := len(text); i > 0; i-- {
			reached[i] = reached[i-1] && text[i-1] == c
		}
		reached[0] = false
	}
	return reached[len(text)]
}
