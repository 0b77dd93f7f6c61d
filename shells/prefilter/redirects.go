package prefilter

import (
	"path"
	"strings"

	"rmguard/shells/internal/syntax"
)

// redirect reads a redirection, if one comes next.
func (p *Prefilter) redirect() (isRedirect, harmless bool) {
	start := p.rest
	_ = p.take("1") || p.take("2") || p.take("&")
	switch {
	case start[0] != '&' && p.take(">&1"), start[0] != '&' && p.take(">&2"):
		return true, p.rest == "" || endsPlainWord(p.rest[0]) || p.rest[0] == ')'
	case p.take(">>"):
		target, shape := p.target()
		p.appends = p.appends || target != "/dev/null"
		return true, shape <= patternWord && isOrdinaryFile(target)
	case p.take(">"):
		target, _ := p.target()
		return true, target == "/dev/null"
	}
	p.rest = start
	switch {
	case p.take("<<<"):
	case p.take("<<"):
		return true, p.openHeredoc()
	case !p.take("<"):
		return false, false
	}
	_, shape := p.target()
	return true, shape != unreadWord
}

func (p *Prefilter) target() (string, wordShape) {
	p.skipSpaces()
	if strings.HasPrefix(p.rest, "#") {
		return "", unreadWord
	}
	return p.word()
}

// isOrdinaryFile reports whether a path is surely no file of settings, to which an append could turn the guard off.
func isOrdinaryFile(typed string) bool {
	if strings.ContainsAny(typed, `*?[\'`) || strings.Count(typed, `"`) > 2 {
		return false
	}
	extension := path.Ext(strings.TrimSuffix(typed, `"`))
	for settings := range strings.SplitSeq(".toml .json .jsonc .yaml .yml .js .ts", " ") {
		if strings.EqualFold(extension, settings) {
			return false
		}
	}
	return true
}

func (p *Prefilter) mayAppendToGuarded(command string) bool {
	return p.leavesFolder || mentionsGuardedPlace(command)
}

// mentionsGuardedPlace reports whether an append of this command could reach rmguard's own folder or a disk.
func mentionsGuardedPlace(command string) bool {
	for i := range len(command) {
		rest := command[i:]
		isDevice := strings.HasPrefix(rest, "/dev") && !strings.HasPrefix(rest, "/dev/null") && (i == 0 || !syntax.IsNameByte(command[i-1]))
		namesGuard := len(rest) >= len("rmguard") && strings.EqualFold(rest[:len("rmguard")], "rmguard")
		if isDevice || namesGuard {
			return true
		}
	}
	return false
}

// pendingHeredoc is one whose text starts on the next line.
type pendingHeredoc struct {
	delimiter string
	isQuoted  bool
}

func (p *Prefilter) openHeredoc() bool {
	word, shape := p.target()
	delimiter := strings.Trim(word, `'"`)
	if p.heredoc.delimiter != "" || shape > quotedWord || !syntax.IsName(delimiter) || strings.ContainsAny(delimiter, `'"\`) {
		return false
	}
	p.heredoc = pendingHeredoc{delimiter, shape == quotedWord}
	p.isCompound = true
	return true
}

// skipHeredoc passes the text of the pending heredoc, if there is one and nothing runs in it.
func (p *Prefilter) skipHeredoc() bool {
	doc := p.heredoc
	p.heredoc = pendingHeredoc{}
	for doc.delimiter != "" {
		line, rest, _ := strings.Cut(p.rest, "\n")
		switch {
		case line == doc.delimiter:
			doc.delimiter = ""
		case rest == "", strings.HasPrefix(line, doc.delimiter), !doc.isQuoted && strings.ContainsAny(line, "$`\\"):
			return false
		}
		p.rest = rest
	}
	return true
}
