package gitrules

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"rmguard/shells"
	"rmguard/shells/paths"
)

// pathspec selects files. The analyzer leaves wildcards as typed, so either the shell or git may expand one, and parts
// may be unknown. Hence two questions: may it match, for what loses work, and must it, for what saves work.
type pathspec struct{ include, exclude []pattern }

type pattern struct {
	literal, glob string // from the repository's top
	anyCase       bool
	system        paths.OS
	doubtful      bool // it selects no more than glob, and perhaps less
}

func everything() pathspec { return pathspec{include: []pattern{{}}} }

// pathspec reads operands as git does. None selects everything.
func (c *command) pathspec(operands []string) (spec pathspec) {
	readsInput := c.line.Sub == "checkout-index" && c.Has("stdin")
	if c.Has("pathspec-from-file") || readsInput {
		return pathspec{include: []pattern{{doubtful: true}}}
	}
	includes := false
	for _, operand := range operands {
		magic, text := cutMagic(operand)
		p, inside := c.pattern(text, magic)
		if excludes := slices.Contains(magic, "exclude"); !excludes {
			includes = true
			if inside && !strings.HasSuffix(operand, shells.Unknown+"deleted") {
				spec.include = append(spec.include, p)
			}
		} else if inside {
			spec.exclude = append(spec.exclude, p)
		}
	}
	if !includes {
		spec.include = []pattern{{doubtful: len(operands) > 0}}
	}
	return spec
}

func cutMagic(operand string) (magic []string, text string) {
	if long, isLong := strings.CutPrefix(operand, ":("); isLong {
		words, text, _ := strings.Cut(long, ")")
		return strings.Split(words, ","), text
	}
	short, isShort := strings.CutPrefix(operand, ":")
	if !isShort {
		return nil, operand
	}
	text = strings.TrimLeft(short, "/!^")
	signs := short[:len(short)-len(text)]
	if strings.Contains(signs, "/") {
		magic = append(magic, "top")
	}
	if strings.ContainsAny(signs, "!^") {
		magic = append(magic, "exclude")
	}
	return magic, strings.TrimPrefix(text, ":")
}

func (c *command) pattern(text string, magic []string) (p pattern, inside bool) {
	j := c.repo.judge
	system := c.repo.judge.Machine.OS()
	p.system = system
	p.anyCase = slices.Contains(magic, "icase") || slices.Contains(c.line.Globals, "--icase-pathspecs")
	p.doubtful = slices.ContainsFunc(magic, func(word string) bool { return word != "top" && word != "exclude" && word != "icase" })
	if known, _, cut := strings.Cut(text, shells.Unknown); cut {
		text, p.doubtful = known+"*", true
		if known == "" {
			return p, true
		}
	}
	folder, _ := c.repo.name(c.Dir)
	if slices.Contains(magic, "top") {
		folder = ""
	}
	if system == paths.Windows {
		text = strings.ReplaceAll(paths.FromGitBash(j.Machine, text), `\`, "/")
	}
	if system.IsAbs(text) {
		folder, inside = c.repo.name(paths.Resolve(j.Machine, c.Dir, text, false).Path)
		if !inside {
			folder, inside = c.repo.name(j.resolve(c.Dir, text).Path)
			if !inside {
				return p, false
			}
		}
		p.literal, p.glob = folder, folder
		return p, true
	}
	escaped := strings.NewReplacer("[", `\[`, "*", `\*`, "?", `\?`, `\`, `\\`).Replace(folder)
	p.literal = path.Join(".", folder, text)
	p.glob = path.Join(".", escaped, text)
	if p.literal == "." {
		p.literal = ""
	}
	return p, true
}

// oneSpelling joins the composed and the decomposed form of a name on macOS, where the disk, the index and the command
// line may each have either.
func oneSpelling(system paths.OS, name string) string {
	if system != paths.MacOS || !strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return name
	}
	names := strings.Split(name, "/")
	for i, part := range names {
		if len(part) != utf8.RuneCountInString(part) {
			names[i] = system.Fold(part)
		}
	}
	return strings.Join(names, "/")
}

// comparable returns a name or a glob in the form in which the two are compared.
func (p pattern) comparable(text string) string {
	if p.anyCase {
		text = strings.ToLower(text)
	}
	return oneSpelling(p.system, text)
}

func (p pattern) namesLiterally(name string) bool {
	name = p.comparable(name)
	p.literal = p.comparable(p.literal)
	return p.literal == "" || name == p.literal || strings.HasPrefix(name, p.literal+"/")
}

func (p pattern) isGlob() bool { return strings.ContainsAny(p.glob, `*?[\`) }

// matchesAsGit lets a wildcard match a slash.
func (p pattern) matchesAsGit(name string) bool {
	return matchesGlob(p.glob, name) || matchesGlob(p.comparable(p.glob), p.comparable(name))
}

func matchesGlob(glob, name string) bool {
	glob = strings.ReplaceAll(strings.ReplaceAll(glob, "[!", "[^"), "/", "\x00")
	matches, _ := path.Match(glob, strings.ReplaceAll(name, "/", "\x00")) // a broken pattern is only a literal name
	return matches
}

func (p pattern) mayMatch(name string) bool {
	if p.namesLiterally(name) {
		return true
	}
	if strings.Contains(p.glob, "[:") { // a character class, which path.Match does not know
		p.glob = p.glob[:strings.IndexByte(p.glob, '[')] + "*"
	}
	p.glob = strings.ReplaceAll(p.glob, "**/", "*")
	return p.isGlob() && slices.ContainsFunc(append(parents(name), name), p.matchesAsGit)
}

func (p pattern) mustMatch(name string) bool {
	matches := p.namesLiterally(name) || p.isGlob() && p.matchesAsGit(name)
	return !p.doubtful && matches
}

// survivesShell reports whether a name is still matched if the shell expands the wildcards.
func (p pattern) survivesShell(name string) bool {
	if p.namesLiterally(name) {
		return true
	}
	isHidden := strings.Contains("/"+name, "/.")
	return !isHidden && slices.ContainsFunc(append(parents(name), name), func(part string) bool {
		matches, _ := path.Match(p.glob, part)
		return matches
	})
}

func (spec pathspec) mayMatch(name string, s state) bool {
	if s&renamed != 0 {
		return true
	}
	return slices.ContainsFunc(spec.include, func(p pattern) bool { return p.mayMatch(name) }) &&
		!slices.ContainsFunc(spec.exclude, func(p pattern) bool { return p.mustMatch(name) })
}

func (spec pathspec) mustMatch(name string, s state) bool {
	return slices.ContainsFunc(spec.include, func(p pattern) bool {
		isStillThere := s&renamed == 0 || p.literal == ""
		return p.mustMatch(name) && p.survivesShell(name) && isStillThere
	}) && !slices.ContainsFunc(spec.exclude, func(p pattern) bool { return p.mayMatch(name) })
}

// mayReach reports whether the pathspec may select a folder, or anything in it.
func (spec pathspec) mayReach(dir string) bool {
	return spec.mayMatch(dir, 0) || slices.ContainsFunc(spec.include, func(p pattern) bool {
		return strings.HasPrefix(p.comparable(p.literal), p.comparable(dir)+"/")
	})
}
