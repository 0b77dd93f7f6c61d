package languages

import (
	"slices"
	"strconv"
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/plaincalls"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
)

// RunPHP follows code that is given on the command line or standard input. PHP is not parsed, so only the calls that
// are plain to see count.
func RunPHP(e *eval.Evaluator, s *flow.State, code sym.Text, args sym.List) *flow.State {
	return runPHPAt(e, s, code, "", args)
}

// RunPHPFile follows a script.
func RunPHPFile(e *eval.Evaluator, s *flow.State, file sym.Text, args sym.List) *flow.State {
	code, onDisk, found := e.ReadFile(s, file)
	if !found {
		return s
	}
	path := e.FullPath(s, file).Members().First().Lead()
	run := func() flow.Outcome { return flow.Either(runPHPAt(e, s, code, path, args)) }
	if onDisk == "" {
		return e.Settle(run())
	}
	o, _ := e.FromDisk(onDisk, 1, s, run)
	return e.Settle(o)
}

func runPHPAt(e *eval.Evaluator, s *flow.State, code sym.Text, path string, args sym.List) *flow.State {
	names := map[string]string{"DIRECTORY_SEPARATOR": "/"}
	if path != "" {
		names["__FILE__"] = path
		names["__DIR__"] = e.OS.Parent(path)
	}
	for i, arg := range args {
		names["$argv["+strconv.Itoa(i+1)+"]"] = e.Encode(arg)
	}
	sendFromPHP(e, s, code)
	return runPlainCalls(e, s, code, plaincalls.Host{IsPHP: true, Names: names})
}

// sendFromPHP finds what code asks of a database: the strings that it gives to a driver's method, and in Laravel the
// commands that it calls and the methods that take a whole table.
func sendFromPHP(e *eval.Evaluator, s *flow.State, code sym.Text) {
	for _, statement := range code.Split(";") {
		if words := artisanCall(statement); words != nil {
			e.EmitIfWatched("artisan", words, s)
		} else if emptiesTableInLaravel(statement.String()) && mentions(e, "artisan", "tinker") {
			e.EmitIfWatched("artisan", sym.PlainList("db:wipe"), s)
		}
	}
	for _, quote := range [...]string{`"`, `'`} {
		parts := code.Split(quote)
		for i := 1; i < len(parts); i++ {
			before := strings.TrimSpace(parts[i-1].String())
			method, isArgument := strings.CutSuffix(before[strings.LastIndexAny(before, ">: ")+1:], "(")
			if isArgument && wordset.Has("exec query prepare statement unprepared delete", method) {
				sendSQL(e, s, nil, parts[i])
			}
		}
	}
}

// artisanCall returns the words of Artisan::call('migrate', ['--force' => true]), which are those in its strings.
func artisanCall(statement sym.Text) (words sym.List) {
	parts := statement.Split(`"'`)
	callsCommand := func(before sym.Text) bool {
		lower := strings.ToLower(strings.Join(strings.Fields(before.String()), ""))
		calls := strings.HasSuffix(lower, "call(") || strings.HasSuffix(lower, "::queue(") || strings.HasSuffix(lower, "callsilent(")
		isOfConsole := strings.Contains(lower, "artisan") || strings.Contains(lower, "kernel")
		return calls && isOfConsole
	}
	for i := slices.IndexFunc(parts, callsCommand) + 1; 0 < i && i < len(parts); i += 2 {
		words = append(words, parts[i].Words(" ")...)
	}
	return words
}

// emptiesTableInLaravel reports whether a statement drops a table, or goes from a table to a delete with no filter between.
func emptiesTableInLaravel(statement string) bool {
	chain := strings.Join(strings.Fields(statement), "")
	if strings.Contains(chain, "truncate()") || strings.Contains(chain, "Schema::drop") || strings.Contains(chain, "->dropAllTables(") {
		return true
	}
	steps := strings.Split(chain, "->")
	last := len(steps) - 1
	if last == 0 || !wordset.Has("delete() forceDelete()", steps[last]) {
		return false
	}
	_, start, _ := strings.Cut(steps[0], "::")
	keepsEveryRow := func(step string) bool {
		name, _, _ := strings.Cut(step, "(")
		return wordset.Has("table connection query all get each withTrashed withoutGlobalScopes", name)
	}
	return keepsEveryRow(start) && !slices.ContainsFunc(steps[1:last], func(step string) bool { return !keepsEveryRow(step) })
}
