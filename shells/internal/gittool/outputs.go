package gittool

import (
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filetools"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
)

// writeGitOutputs follows the subcommands that put a copy of the repository's files somewhere else.
func writeGitOutputs(e *eval.Evaluator, sub string, args sym.List, s *flow.State) {
	var outputs sym.List
	switch sub {
	case "archive":
		outputs = getopt.Read(args, "-o --output").Values("-o --output")
	case "diff", "log", "show":
		outputs = getopt.Read(args, "--output").Values("--output")
	case "bundle":
		if operands := getopt.Read(args, "").Operands; len(operands) > 1 && operands[0].Is("create") && !operands[1].Is("-") {
			outputs = operands[1:2]
		}
	case "checkout-index":
		o := getopt.Read(args, "--prefix")
		if prefix, given := o.Value("--prefix"); given && o.Has("-f --force") && filetools.NamesFolder(e, s, prefix) {
			e.MayReplaceIn(s, prefix, nil)
		}
	}
	for _, output := range outputs {
		e.EmitWrite(s, output, sym.Unknown("its output"), false)
	}
}
