package paths

import "strings"

// addUserDirs adds the localised and moved folders of xdg-user-dirs.
func (s *folderSet) addUserDirs() {
	text, _ := s.m.ReadFile(envPath(s.m, "XDG_CONFIG_HOME", s.home+"/.config")+"/user-dirs.dirs", 64<<10)
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		name, value, _ := strings.Cut(line, "=")
		role := Personal
		switch strings.TrimSpace(name) {
		case "XDG_DOCUMENTS_DIR", "XDG_DESKTOP_DIR", "XDG_PICTURES_DIR", "XDG_MUSIC_DIR", "XDG_VIDEOS_DIR":
		case "XDG_DOWNLOAD_DIR":
			role = Downloads
		default:
			continue
		}
		path := unquote(strings.TrimSpace(value))
		for _, home := range [...]string{"$HOME/", "${HOME}/", "~/"} {
			if rest, ok := strings.CutPrefix(path, home); ok && s.home != "" {
				path = s.os.Join(s.home, rest)
			}
		}
		if s.os.IsAbs(path) && s.os.Clean(path) != "/" {
			s.addChosen(role, s.os.Clean(path))
		}
	}
}

// unquote reads one shell word, without expanding anything.
func unquote(value string) string {
	var word []byte
	var quote byte
	for i := 0; i < len(value); i++ {
		switch c := value[i]; {
		case c == '\\' && quote != '\'' && i+1 < len(value):
			i++
			word = append(word, value[i])
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == ' ' || c == '\t'):
			return string(word)
		default:
			word = append(word, c)
		}
	}
	return string(word)
}
