package texttools

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
)

// everyKey ends the unknown text that stands for all the keys of a Redis database. The redis pack looks for it.
const everyKey = "every-key"

// ServersList returns what is known of the list that a client fetches from its server, so that a pack can tell what a
// later command deletes. It is nil for any other call.
func ServersList(e *eval.Evaluator, c eval.Call) sym.List {
	switch {
	case !e.Captured:
	case wordset.Has("redis-cli valkey-cli keydb-cli", c.Name) && listsEveryKey(c.Args):
		return sym.List{sym.SomeName(shells.Unknown + everyKey)}
	case wordset.Has("psql mysql mariadb sqlite3 sqlcmd", c.Name):
		return generatedStatements(slices.Concat(c.Args, e.Stdin.Members()))
	case wordset.Has("kubectl oc kubecolor", c.Name):
		return kubernetesObjects(getopt.Read(c.Args, "-o -n -l --output --namespace --selector --context --kubeconfig --field-selector"))
	}
	return nil
}

// generatedStatements is what a query prints that writes a statement for each table, to be run by a second client.
func generatedStatements(queries sym.List) (statements sym.List) {
	for _, query := range queries {
		lower := strings.ToLower(query.String())
		for _, verb := range [...]string{"drop table", "drop schema", "drop database", "truncate"} {
			if strings.Contains(lower, "select") && strings.Contains(lower, "'"+verb+" ") {
				statements = append(statements, sym.Plain(verb+" each_one;"))
			}
		}
	}
	return statements
}

func listsEveryKey(args sym.List) bool {
	if args.IndexOf("--scan") >= 0 {
		pattern, given := getopt.Read(args, "--pattern").Value("--pattern")
		return !given || pattern.String() == "*"
	}
	last := len(args) - 1
	return last > 0 && strings.EqualFold(args[last-1].Lead(), "keys") && args[last].String() == "*"
}

func kubernetesObjects(o getopt.Options) (lines sym.List) {
	format, _ := o.Value("-o --output")
	if len(o.Operands) < 2 || !o.Operands[0].Is("get") || !wordset.Has("name yaml json", format.Lead()) {
		return nil
	}
	for _, typed := range o.Operands[1].Split(",") {
		kind := sym.Plain(kubernetesKind(typed.Split("/")[0].Lead()))
		if format.Is("name") {
			lines = append(lines, sym.Concat(kind, sym.Plain("/"), sym.SomeName("each one's name")))
		} else {
			lines = append(lines, sym.Concat(sym.Plain("---\nkind: "), kind))
		}
	}
	return lines
}

func kubernetesKind(typed string) string {
	typed = strings.ToLower(typed)
	switch typed {
	case "ns":
		return "namespace"
	case "pv":
		return "persistentvolume"
	case "pvc":
		return "persistentvolumeclaim"
	case "crd", "crds":
		return "customresourcedefinition"
	}
	return strings.TrimSuffix(typed, "s")
}
