package winshells

import (
	"slices"
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/winargs"
)

// splitArguments reads a line as the C runtime does: backslashes are plain, except before a quote.
func splitArguments(e *eval.Evaluator, line sym.Text) (argv sym.List) {
	source := e.Encode(line)
	var word strings.Builder
	started, inQuotes := false, false
	for i := 0; i <= len(source); i++ {
		endsWord := i == len(source) || !inQuotes && strings.IndexByte(" \t\n", source[i]) >= 0
		if endsWord {
			if started {
				argv = append(argv, e.Decode(word.String()))
			}
			word.Reset()
			started = false
			continue
		}
		started = true
		slashes := len(source[i:]) - len(strings.TrimLeft(source[i:], `\`))
		switch {
		case strings.HasPrefix(source[i+slashes:], `"`) && len(argv) > 0:
			word.WriteString(source[i : i+slashes/2])
			i += slashes
			if slashes%2 == 1 {
				word.WriteByte('"')
			} else if inQuotes && strings.HasPrefix(source[i+1:], `"`) {
				word.WriteByte('"')
				i++
			} else {
				inQuotes = !inQuotes
			}
		case source[i] == '"':
			inQuotes = !inQuotes
		default:
			word.WriteString(source[i : i+max(slashes, 1)])
			i += max(slashes, 1) - 1
		}
	}
	return argv
}

// runCommandLine starts the program that a line names. cmd and batch files read the rest of it in their own way.
func runCommandLine(e *eval.Evaluator, line sym.Text, s *flow.State) flow.Outcome {
	argv := splitArguments(e, line)
	if len(argv) == 0 || s == nil {
		return flow.Success(s)
	}
	argv[0] = e.LocalPath(argv[0])
	name, _ := e.ProgramName(argv[0])
	if isBatchFile(argv[0].String()) {
		e.NoteUnreadCall(s, argv[1:])
	}
	if name == "cmd" {
		_, rest := winargs.CutWord(e.Encode(line))
		return startCmd(e, rest, s)
	}
	if isBatchFile(argv[0].String()) && e.Handlers.Lookup(name).Run == nil {
		return startCmd(e, "/c call "+e.Encode(line), s)
	}
	return e.Start(slices.Clip(argv), s)
}

func isBatchFile(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, ".bat") || strings.HasSuffix(name, ".cmd")
}
