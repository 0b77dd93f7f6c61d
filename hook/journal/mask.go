package journal

import "strings"

const masked = "***"

// Mask replaces what looks like a secret, and clips the result to limit. It reads words rather than shell syntax,
// because it also gets unreadable commands, inline code and prose. It clips last, as a cut secret may not look like one.
func Mask(text string, limit int) string {
	var out strings.Builder
	out.Grow(min(len(text), limit+1))
	var passwordFlag string // that of the latest program that has one
	for at := 0; at < len(text) && out.Len() <= limit; {
		end := at
		for end < len(text) && isWordByte(text[end]) {
			end++
		}
		if end == at {
			if strings.IndexByte(";|&", text[at]) >= 0 {
				passwordFlag = ""
			}
			out.WriteByte(text[at])
			at++
			continue
		}
		word := text[at:end]
		if flag := passwordFlagOf(word); flag != "" {
			passwordFlag = flag
		}
		if from, to := secretAt(text, at, end, passwordFlag); from < to {
			out.WriteString(text[at:from])
			out.WriteString(masked)
			at = to
		} else {
			out.WriteString(word)
			at = end
		}
	}
	return clip(out.String(), limit)
}

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '-'
}

// secretAt returns the span of the secret that the word text[start:end] is or introduces, or an empty span.
func secretAt(text string, start, end int, passwordFlag string) (from, to int) {
	word, rest := text[start:end], text[end:]
	switch {
	case isToken(word):
		for end < len(text) && (isWordByte(text[end]) || text[end] == '.') {
			end++
		}
		return start, end
	case word == "PRIVATE" && strings.HasPrefix(rest, " KEY-----"):
		from = end + len(" KEY-----")
		if strings.Contains(text[max(0, start-24):start], "-BEGIN ") {
			body, _, _ := strings.Cut(text[from:], "-----END")
			return from, from + len(body)
		}
	case strings.HasPrefix(rest, "://"):
		return urlPassword(text, end+len("://"))
	case passwordFlag != "" && strings.HasPrefix(word, passwordFlag):
		return valueAt(text, skipBlanks(text, start+len(passwordFlag)))
	case word == "-u" || word == "--user":
		from, to = valueAt(text, skip(text, end, " ="))
		if user, _, found := strings.Cut(text[from:to], ":"); found {
			return from + len(user) + 1, to
		}
	case strings.EqualFold(word, "bearer"), word == "BY" && strings.HasSuffix(text[:start], "IDENTIFIED "):
		return valueAt(text, skipBlanks(text, end))
	case namesSecret(word):
		return namedValue(text, start, end)
	}
	return 0, 0
}

// passwordFlagOf knows the programs that take a password after a one-letter flag.
func passwordFlagOf(program string) string {
	switch program {
	case "mysql", "mysqladmin", "mysqldump", "mariadb", "mongo", "mongosh", "mongorestore", "sshpass", "login":
		return "-p"
	case "redis-cli", "valkey-cli":
		return "-a"
	case "sqlcmd":
		return "-P"
	}
	return ""
}

var tokenPrefixes = [...]string{
	"sk-", "sk_live_", "sk_test_", "rk_live_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xoxb-",
	"xoxp-", "xoxa-", "xapp-", "AKIA", "ASIA", "AIza", "npm_", "pypi-", "hf_", "dop_v1_", "sbp_", "eyJ",
}

// isToken recognises the credentials whose issuers give them a prefix.
func isToken(word string) bool {
	if len(word) < 20 {
		return false
	}
	for _, prefix := range tokenPrefixes {
		if rest, found := strings.CutPrefix(word, prefix); found {
			return strings.ContainsAny(rest, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") || !strings.ContainsAny(rest, "-_")
		}
	}
	return false
}

var (
	secretParts   = [...]string{"password", "passwd", "passphrase", "secret", "token", "credential", "apikey", "accesskey", "accountkey", "privatekey", "authorization", "cookie"}
	secretEndings = [...]string{"_key", "-key", "_pass", "-pass", "_pwd", "_auth", "-auth", "_pat", "signature"}
)

func namesSecret(word string) bool {
	if len(word) < 3 || len(word) > 80 || word == "PWD" {
		return false
	}
	name := strings.ToLower(word)
	for _, part := range secretParts {
		if strings.Contains(name, part) {
			return true
		}
	}
	for _, ending := range secretEndings {
		if strings.HasSuffix(name, ending) {
			return true
		}
	}
	return name == "pass" || name == "pwd" || name == "auth" || name == "sig"
}

// namedValue finds the value in NAME=value, "name": "value", Name: Basic value, --name value and NAME 'value'.
func namedValue(text string, start, end int) (from, to int) {
	at := skipBlanks(text, skip(text, end, `\"']`))
	switch {
	case at == len(text):
		return 0, 0
	case text[at] == '=' && at == end:
		return valueAt(text, at+1)
	case text[at] == '=' || text[at] == ':':
		at = skipBlanks(text, at+1)
		// A quoted header's value runs to the quote, whatever scheme and spaces it has.
		if start > 0 && text[end] == ':' && (text[start-1] == '"' || text[start-1] == '\'') {
			return at, closingQuote(text, at, text[start-1])
		}
		from, to = valueAt(text, at)
		if scheme := strings.ToLower(text[from:to]); scheme == "bearer" || scheme == "basic" || scheme == "token" {
			return valueAt(text, skipBlanks(text, to))
		}
		return from, to
	case strings.HasPrefix(text[at:], "is "): // in a prompt
		if from, to = valueAt(text, skipBlanks(text, at+len("is"))); strings.ContainsAny(text[from:to], "0123456789") {
			return from, to
		}
	case text[end] != ' ' || text[at] == '-':
		return 0, 0
	case text[start] == '-' || text[at] == '\'' || strings.EqualFold(text[start:end], "aws_secret_access_key"):
		return valueAt(text, at)
	}
	return 0, 0
}

// valueAt returns the span of the argument at an offset, inside its quotes. A variable's name is no secret.
func valueAt(text string, at int) (from, to int) {
	rest := text[at:]
	switch {
	case strings.HasPrefix(rest, `\"`):
		value, _, _ := strings.Cut(rest[2:], `\"`)
		return at + 2, at + 2 + len(value)
	case strings.HasPrefix(rest, "$'"):
		return at + 2, closingQuote(text, at+2, '\'')
	case rest == "" || rest[0] == '$' || strings.HasPrefix(rest, `"$`):
		return at, at
	case rest[0] == '"' || rest[0] == '\'':
		return at + 1, closingQuote(text, at+1, rest[0])
	}
	for to = at; to < len(text) && strings.IndexByte(" \t\r\n;&|\"'`<>)", text[to]) < 0; to++ {
		if text[to] == '\\' && to+1 < len(text) {
			to++
		}
	}
	return at, to
}

func closingQuote(text string, at int, quote byte) int {
	for ; at < len(text) && text[at] != quote; at++ {
		if text[at] == '\\' && quote == '"' {
			at++
		}
	}
	return min(at, len(text))
}

// urlPassword finds the password of user:password@host.
func urlPassword(text string, at int) (from, to int) {
	authority := text[at:]
	if end := strings.IndexAny(authority, "/ \t\r\n\"'"); end >= 0 {
		authority = authority[:end]
	}
	colon, host := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon < 0 || host < colon {
		return 0, 0
	}
	return at + colon + 1, at + host
}

func skipBlanks(text string, at int) int { return skip(text, at, " \t") }

func skip(text string, at int, set string) int {
	return len(text) - len(strings.TrimLeft(text[at:], set))
}
