package builtins

import (
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
)

// ChangeFolder goes home when it gets no folder, which an empty $DIR without quotes also means.
func ChangeFolder(e *eval.Evaluator, c eval.Call) (o flow.Outcome) {
	flags := getopt.Leading(c.Args, "")
	if c.Name == "popd" {
		return e.PopFolder(c.State)
	}
	var dests sym.Value
	dest := flags.Operands.First()
	rotatesStack := c.Name == "pushd" && strings.HasPrefix(dest.Lead(), "+")
	switch {
	case len(flags.Operands) == 0 && c.Name != "pushd":
		dests = e.Get(c.State, "HOME")
	case len(flags.Operands) == 0 || rotatesStack:
		dests = sym.One(sym.Unknown("the folder stack"))
	case dest.Is("-"):
		dests = e.Get(c.State, "OLDPWD")
	case dest.MayVanish() && c.Name != "pushd" && e.Script == "":
		dests = sym.One(dest).Or(e.Get(c.State, "HOME"))
	default:
		dests = sym.One(dest)
	}
	for _, dest := range dests.Members() {
		o = e.Merge(o, e.Enter(c.State, dest, flags.Has("-P")))
	}
	if len(flags.Operands) > 1 { // an unquoted space: bash refuses, dash takes the first
		o.Failed = c.State
	}
	if o.OK != nil && c.Name == "pushd" {
		o.OK = e.PushFolder(o.OK, c.State.Cwd)
	}
	return o
}
