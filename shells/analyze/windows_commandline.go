package analyze

import (
	"slices"
	"strings"
)

// A Windows program gets one line, and splits it itself. These are the ways of writing and of reading that line.

// legacyLine is how PowerShell 5.1 writes it: quotes around an argument with a space, and no escapes.
func legacyLine(argv list) text {
	var words list
	for _, arg := range argv {
		inQuotes, spaced := false, false
		for _, c := range arg.argument() {
			inQuotes, spaced = inQuotes != (c == '"'), spaced || !inQuotes && (c == ' ' || c == '\t' || c == '\n')
		}
		if spaced {
			arg = concat(plain(`"`), arg, plain(`"`))
		}
		words = append(words, arg)
	}
	return words.join(" ")
}

// quotedForWindows is how everything else writes an argument, so that splitArguments gives it back.
func quotedForWindows(arg text) text {
	if len(arg) > 0 && !strings.ContainsAny(arg.argument(), " \t\n\"") {
		return arg
	}
	arg = arg.replace(`"`, plain(`\"`))
	written := arg.argument()
	return concat(plain(`"`), arg, plain(written[len(strings.TrimRight(written, `\`)):]+`"`))
}

// splitArguments reads a line as the C runtime does: backslashes are plain, except before a quote.
func (e *evaluator) splitArguments(line text) (argv list) {
	source := e.encode(line)
	var word strings.Builder
	started, inQuotes := false, false
	for i := 0; i <= len(source); i++ {
		if i == len(source) || !inQuotes && strings.IndexByte(" \t\n", source[i]) >= 0 {
			if started {
				argv = append(argv, e.decode(word.String()))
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
			if i += slashes; slashes%2 == 1 {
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
func (e *evaluator) runCommandLine(line text, s *state) outcome {
	argv := e.splitArguments(line)
	if len(argv) == 0 || s == nil {
		return success(s)
	}
	argv[0] = e.localPath(argv[0])
	name, _ := e.programName(argv[0])
	if name == "cmd" {
		_, rest := cutWord(e.encode(line))
		return e.startCmd(rest, s)
	}
	if isBatchFile(argv[0].String()) && lookup(name).run == nil {
		return e.startCmd("/c call "+e.encode(line), s)
	}
	return e.start(slices.Clip(argv), s)
}

func isBatchFile(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, ".bat") || strings.HasSuffix(name, ".cmd")
}

// cutWord cuts a line after its first word, which keeps its quotes.
func cutWord(line string) (word, rest string) {
	line = strings.TrimLeft(line, " \t")
	inQuotes := false
	for i := range len(line) {
		if inQuotes = inQuotes != (line[i] == '"'); !inQuotes && (line[i] == ' ' || line[i] == '\t') {
			return line[:i], line[i+1:]
		}
	}
	return line, ""
}
