// Package composefile reads what a Compose file says of one service: which of this machine's folders it mounts, where
// it works, and what it runs.
package composefile

import (
	"cmp"
	"strings"

	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/yaml"
)

// Service is one service, with its variables filled in.
type Service struct {
	Volumes             []string // each as for docker run -v
	WorkingDir          string
	Entrypoint, Command Words
	Environment         []string // NAME=value
	Dockerfile          string   // "" if the image is not built here
}

// Words is a command, as a list or as one line that is yet to be split.
type Words struct {
	List []string
	Line string
}

// IsGiven reports whether the file has the key.
func (w Words) IsGiven() bool { return w.List != nil || w.Line != "" }

// Getenv gives a variable's value. For one that is not set it may give the caller's mark for what is not known.
type Getenv func(name string) (value string, isSet bool)

// maxExtended bounds a chain of services that extend each other.
const maxExtended = 8

// Read lays the files over each other, as Compose does with an override file.
func Read(files []string, name string, getenv Getenv) (service Service) {
	for _, text := range files {
		services := yaml.Read(text).Get("services")
		chain := []*yaml.Node{services.Get(name)}
		for len(chain) < maxExtended {
			extends := chain[0].Get("extends")
			base := cmp.Or(extends.Text, extends.Get("service").Text)
			if base == "" || extends.Get("file").Text != "" {
				break
			}
			chain = append([]*yaml.Node{services.Get(base)}, chain...)
		}
		for _, definition := range chain {
			service.add(definition, getenv)
		}
	}
	return service
}

func (s *Service) add(definition *yaml.Node, getenv Getenv) {
	s.WorkingDir = cmp.Or(getenv.fill(definition.Get("working_dir").Text), s.WorkingDir)
	for _, volume := range definition.Get("volumes").Members {
		s.Volumes = append(s.Volumes, getenv.fill(shortForm(volume)))
	}
	for _, variable := range definition.Get("environment").Members {
		s.Environment = append(s.Environment, getenv.fill(strings.TrimPrefix(variable.Key+"="+variable.Text, "=")))
	}
	if given := getenv.words(definition.Get("entrypoint")); given.IsGiven() {
		s.Entrypoint = given
	}
	if given := getenv.words(definition.Get("command")); given.IsGiven() {
		s.Command = given
	}
	if build := definition.Get("build"); build.Key != "" {
		context := cmp.Or(build.Text, build.Get("context").Text, ".")
		s.Dockerfile = getenv.fill(context + "/" + cmp.Or(build.Get("dockerfile").Text, "Dockerfile"))
	}
}

// shortForm writes a volume as SOURCE:TARGET. The source of a bind is a path even without a dot in front.
func shortForm(volume *yaml.Node) string {
	if volume.Text != "" {
		return volume.Text
	}
	source := volume.Get("source").Text
	if source == "" || volume.Get("type").Text != "bind" || volume.Get("read_only").Text == "true" {
		return ""
	}
	if syntax.IsNameByte(source[0]) && !strings.Contains(source, ":") {
		source = "./" + source
	}
	return source + ":" + volume.Get("target").Text
}

func (getenv Getenv) words(n *yaml.Node) Words {
	words := Words{Line: getenv.fill(n.Text)}
	for _, member := range n.Members {
		words.List = append(words.List, getenv.fill(member.Text))
	}
	return words
}

// fill works out $NAME, ${NAME} and ${NAME:-default}. $$ is a dollar sign.
func (getenv Getenv) fill(text string) string {
	var out strings.Builder
	c := syntax.Cursor{Src: text}
	for {
		out.WriteString(c.While(func(b byte) bool { return b != '$' }))
		if !c.Take("$") {
			return out.String()
		}
		isBraced := c.Take("{")
		name := c.While(syntax.IsNameByte)
		if name == "" {
			c.Take("$")
			out.WriteString("$")
			continue
		}
		value, isSet := getenv(name)
		if isBraced {
			hasDefault := c.Take(":-") || c.Take("-")
			fallback := c.While(func(b byte) bool { return b != '}' })
			c.Take("}")
			if hasDefault && !isSet {
				value = fallback
			}
		}
		out.WriteString(value)
	}
}

// WorkingDirOf returns the last absolute WORKDIR of a Dockerfile, or "".
func WorkingDirOf(dockerfile string) (dir string) {
	for line := range strings.Lines(dockerfile) {
		words := strings.Fields(line)
		if len(words) == 2 && strings.EqualFold(words[0], "WORKDIR") && strings.HasPrefix(words[1], "/") {
			dir = words[1]
		}
	}
	return dir
}
