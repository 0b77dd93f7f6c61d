package languages

import (
	"slices"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
)

// iteratorFunctions is the part of the library that picks from lists or combines them. A pick stands for any item, so a
// listing keeps its origin.
func iteratorFunctions(name string) libraryAction {
	switch name {
	case "iter", "frozenset", "tqdm", "tqdm.tqdm", "tqdm.auto.tqdm", "natsort.natsorted", "itertools.islice", "random.sample":
		return func(_ *eval.Expansion, a Arguments) sym.Value { return a.get(0, "") }
	case "min", "max", "next", "random.choice":
		return func(_ *eval.Expansion, a Arguments) sym.Value { return anyOfListing(a.get(0, "")) }
	case "itertools.chain":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			var items sym.List
			for _, each := range a.At {
				items = append(items, each.Texts()...)
			}
			return listOf(x.Evaluator, items)
		}
	case "zip":
		return zipLists
	case "dict", "types.simplenamespace", "argparse.namespace":
		return func(_ *eval.Expansion, a Arguments) sym.Value {
			if len(a.At) > 0 || len(a.Named.Keys) == 0 {
				return nil
			}
			return sym.One(sym.Box(&a.Named))
		}
	}
	return nil
}

// isListing reports whether a value is a list with the results of a wildcard or search.
func isListing(v sym.Value) bool {
	return sym.Unbox[*sym.Array](v.Members().First()) != nil && slices.ContainsFunc(v.Texts(), sym.Text.IsMany)
}

func anyOfListing(v sym.Value) sym.Value {
	if !isListing(v) {
		return nil
	}
	return sym.Alternatives(v.Texts())
}

// zipLists pairs a list that is one item, such as a search or a range, with each item of the others.
func zipLists(x *eval.Expansion, a Arguments) sym.Value {
	columns := make([]sym.List, len(a.At))
	longest := 0
	for i, each := range a.At {
		columns[i] = each.Texts()
		if len(columns[i]) == 0 || len(each) != 1 {
			return nil
		}
		longest = max(longest, len(columns[i]))
	}
	x.Spend(longest * len(columns) / 8)
	rows := make(sym.List, longest)
	for n := range rows {
		row := make(sym.List, len(columns))
		for i, column := range columns {
			row[i] = column[min(n, len(column)-1)]
		}
		rows[n] = sym.Box(&sym.Array{Items: row})
	}
	return sym.ArrayOf(rows)
}

// iteratorMethod returns nil for a method that it does not know. Its name is in lower case.
func iteratorMethod(x *eval.Expansion, receiver sym.Value, name string, a Arguments) sym.Value {
	isPool := receiver.Members().First().Has(sym.Hole) && len(a.At) > 1
	switch {
	case name == "[:]" && isListing(receiver):
		return receiver
	case wordset.Has("pop shift at min max min_by max_by sample", name):
		return anyOfListing(receiver)
	case name == "concat" && sym.Unbox[*sym.Array](receiver.Members().First()) != nil:
		return iteratorFunctions("itertools.chain")(x, Arguments{At: append([]sym.Value{receiver}, a.At...)})
	case isPool && wordset.Has("map imap imap_unordered", name) && sym.Unbox[*sym.Array](a.At[1].Members().First()) != nil:
		return mapOrFilter("map")(x, a)
	case isPool && name == "submit":
		return callValue(x, a.At[0], Arguments{a.At[1:], a.Named})
	}
	return nil
}
