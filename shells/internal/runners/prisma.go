package runners

import (
	"slices"
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
)

// shadowIsLive is no option of Prisma's. It tells the prisma pack what only the values of variables and files show.
const shadowIsLive = "--shadow-is-live"

// Prisma empties its shadow database before it replays the migrations there, so that must not be one in use.
func Prisma(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "--shadow-database-url --from-url --to-url --url --schema")
	shadow, isGiven := o.Value("--shadow-database-url")
	migrates := len(o.Operands) >= 2 && o.Operands[0].Is("migrate")
	if usesShadow := migrates && (isGiven || o.Operands[1].Is("dev")); !usesShadow {
		return eval.UnknownProgram(e, c)
	}
	project := readPrismaProject(e, c.State, o)
	if !isGiven {
		shadow = project.setting("shadowDatabaseUrl", "SHADOW_DATABASE_URL")
	}
	live := append(o.Values("--from-url --to-url --url"), project.setting("url", "DATABASE_URL"), project.setting("directUrl", "DIRECT_URL"))
	isShadow := func(url sym.Text) bool { return project.database(url) == project.database(shadow) }
	if len(shadow) > 0 && slices.ContainsFunc(live, isShadow) {
		e.EmitIfWatched(c.Name, slices.Concat(c.Args, sym.PlainList(shadowIsLive)), c.State)
	}
	return eval.UnknownProgram(e, c)
}

// prismaProject holds the files from which Prisma takes its databases.
type prismaProject struct {
	*eval.Evaluator
	s              *flow.State
	schema, dotenv string
}

func readPrismaProject(e *eval.Evaluator, s *flow.State, o getopt.Options) prismaProject {
	read := func(files sym.List) (all string) {
		for _, file := range files {
			contents, _, _ := e.ReadFile(s, file)
			all += contents.Lead() + "\n"
		}
		return all
	}
	schemas := append(o.Values("--schema"), sym.PlainList("prisma/schema.prisma", "schema.prisma", "prisma.config.ts")...)
	return prismaProject{Evaluator: e, s: s, schema: read(schemas), dotenv: read(sym.PlainList("prisma/.env", ".env", ".env.local"))}
}

// setting returns a URL of the datasource. If the schema does not say, it is that of the usual variable.
func (p prismaProject) setting(key, usualVariable string) sym.Text {
	variable := usualVariable
	for line := range strings.Lines(p.schema) {
		words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\n=(),\"'", r) })
		if len(words) < 2 || strings.TrimSuffix(words[0], ":") != key {
			continue
		}
		if name, isOfProcess := strings.CutPrefix(words[1], "process.env."); isOfProcess {
			variable = strings.TrimSuffix(name, "!")
		} else if words[1] == "env" && len(words) > 2 {
			variable = words[2]
		} else {
			return sym.Plain(words[1])
		}
		break
	}
	return p.Get(p.s, variable).Members().First()
}

// database returns what tells one database from another: its URL without options, or else the variable that holds it.
func (p prismaProject) database(url sym.Text) string {
	identity := url.Render(func(piece sym.Piece) string {
		if listed := dotenvValue(p.dotenv, strings.TrimPrefix(piece.Text, "$")); listed != "" {
			return listed
		}
		return piece.Text
	})
	identity, _, _ = strings.Cut(strings.Trim(identity, `"'`), "?")
	return strings.NewReplacer("postgresql:", "postgres:", "127.0.0.1", "localhost", ":5432/", "/").Replace(identity)
}
