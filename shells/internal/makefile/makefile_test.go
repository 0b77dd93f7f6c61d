package makefile

import (
	"strings"
	"testing"
)

func FuzzParse(f *testing.F) {
	f.Add("OUT := build\nOUT += dist\n.ONESHELL:\nclean: a b ; @$(RM) -r $(OUT)\n\trm $@ \\\n\t$(wildcard *.o) $$HOME\n")
	f.Add("ifdef X\nA = $(A)$(A)\nendif\ndefine B\nx\nendef\nall: C = 1\n%.o: %.c\n\t$(shell ${A}) $(B\n")
	f.Fuzz(func(t *testing.T, text string) {
		file, size := Parse(text, map[string]string{"OUT": "x"}), 0
		for _, rule := range file.Rules {
			for _, line := range file.Commands(rule, file.DefaultTarget()) {
				if size += len(line.Text); line.Number < 1 || line.Number > strings.Count(text, "\n")+1 {
					t.Fatalf("%q has no line %d", text, line.Number)
				}
			}
		}
		if size > 8*(maxWork+len(text)) {
			t.Fatalf("%q expands to %d bytes", text, size)
		}
	})
}
