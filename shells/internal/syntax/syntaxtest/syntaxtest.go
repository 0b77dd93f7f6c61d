// Package syntaxtest is shared by the parsers' tests.
package syntaxtest

import (
	"reflect"
	"slices"
	"testing"

	"rmguard/shells"
	"rmguard/shells/internal/syntax"
	"rmguard/testdata/testkit"
)

// All returns the values of one type in a tree, each once.
func All[T comparable](root syntax.Node) (found []T) {
	seen := map[uintptr]reflect.Type{}
	var walk func(v reflect.Value)
	walk = func(v reflect.Value) {
		if v.IsValid() && v.Type() == reflect.TypeFor[T]() && (v.Kind() != reflect.Pointer || !v.IsNil() && seen[v.Pointer()] != v.Type()) {
			found = append(found, v.Interface().(T))
		}
		switch v.Kind() {
		case reflect.Pointer:
			if seen[v.Pointer()] != v.Type() {
				seen[v.Pointer()] = v.Type()
				walk(v.Elem())
			}
		case reflect.Interface:
			walk(v.Elem())
		case reflect.Slice:
			for i := range v.Len() {
				walk(v.Index(i))
			}
		case reflect.Struct:
			for i := range v.NumField() {
				walk(v.Field(i))
			}
		}
	}
	walk(reflect.ValueOf(root))
	return found
}

// Commands returns the cases' commands in these dialects.
func Commands(t testing.TB, dialects ...shells.Dialect) (commands []string) {
	for _, c := range testkit.Cases(t) {
		if slices.Contains(dialects, c.Dialect()) {
			commands = append(commands, c.Command)
		}
	}
	return commands
}

// CheckSpans fails unless every span in a tree is a range within its text.
func CheckSpans(t testing.TB, root syntax.Node, text string) {
	for _, span := range All[syntax.Span](root) {
		if span.Start < 0 || span.Start > len(text) || span.End > len(text) {
			t.Fatalf("span %v is outside %q", span, text)
		}
	}
}
