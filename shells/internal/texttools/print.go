package texttools

import (
	"encoding/base64"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/posix"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
)

// Echo reads its options as bash and zsh do.
func Echo(e *eval.Evaluator, c eval.Call) flow.Outcome {
	args := c.Args
	escapes := e.Dialect == shells.Zsh
	for ; len(args) > 0 && len(args[0].Lead()) > 1 && strings.Trim(args[0].String(), "neErl") == "-"; args = args[1:] {
		escapes = escapes || args[0].Contains("e")
	}
	if !e.Captured {
		return flow.Success(c.State)
	}
	line := args.Join(" ")
	if escapes {
		line = line.Unescaped()
	}
	return flow.Success(e.Print(c.State, line))
}

// Printf is the builtin, which with -v assigns instead.
func Printf(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Leading(c.Args, "-v")
	name, assigns := o.Value("-v")
	isUnused := !assigns && !e.Captured
	if len(o.Operands) == 0 || isUnused {
		return flow.Success(c.State)
	}
	out := sym.Unknown(e.SourceOf(e.Span))
	if format, known := o.Operands[0].Known(); known {
		out = Formatted(format, o.Operands[1:])
	} else if !o.Operands[0].Contains("%") {
		out = o.Operands[0].Unescaped()
	}
	e.Spend(out.Size() / 256)
	if assigns {
		return flow.Success(e.Set(c.State, name.Lead(), sym.One(out)))
	}
	return flow.Success(e.Print(c.State, out.TrimRight("\n")))
}

// Formatted repeats the format until the arguments are used up.
func Formatted(format string, args sym.List) sym.Text {
	var out sym.List
	for size := 0; size < track.MaxTextSize; size += len(format) {
		before := len(args)
		for rest := format; rest != ""; {
			before, spec, _ := strings.Cut(rest, "%")
			out = append(out, sym.Plain(posix.Unescape(before)))
			rest = strings.TrimLeft(spec, "-+ #0123456789.")
			if rest == "" {
				break
			}
			verb := rest[0]
			arg := args.First()
			exact := len(rest) == len(spec)
			rest = rest[1:]
			if verb == '%' {
				out = append(out, sym.Plain("%"))
				continue
			}
			args = args[min(1, len(args)):]
			mayBeReformatted := verb != 'd' || !exact
			switch {
			case verb == 'b':
				arg = arg.Unescaped()
			case verb == 'q':
				arg = track.Quoted(arg)
			case verb != 's' && mayBeReformatted:
				arg = sym.Number()
			}
			out = append(out, arg)
		}
		if len(args) == 0 || len(args) == before {
			break
		}
	}
	return out.Join("")
}

// Cat reads no file. That is put off until something uses the text, which is seldom.
func Cat(e *eval.Evaluator, c eval.Call) flow.Outcome {
	if !e.Captured {
		return flow.Either(c.State)
	}
	names := getopt.Read(c.Args, "").Operands
	s := c.State
	if len(names) == 0 {
		names = sym.PlainList("-")
	}
	for _, name := range names {
		if name.Is("-") {
			s = e.PrintInput(s)
		} else {
			s = e.Print(s, e.Contents(s, name))
		}
	}
	return flow.Either(s)
}

// DecodeBase64 works out known input, since a command may be piped from it into a shell.
func DecodeBase64(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "")
	decodesInput := e.Stdin != nil && o.Has("-d -D --decode") && len(o.Operands) == 0
	if encoded, known := e.Stdin.Members().Join("").Known(); known && decodesInput {
		decoded, _ := base64.StdEncoding.DecodeString(encoded) // like the program, it prints what it can
		return flow.Either(e.Print(c.State, sym.Plain(string(decoded)).TrimRight("\n")))
	}
	return flow.Either(e.PrintUnknown(c.State))
}

// PrintName is a program whose output is one word that is never empty.
func PrintName(e *eval.Evaluator, c eval.Call) flow.Outcome {
	asksIDForName := c.Name == "id" && getopt.Read(c.Args, "").Has("-n")
	if c.Name == "whoami" || asksIDForName {
		if user := e.Get(c.State, "USER"); !user[0].First().Has(sym.Hole) {
			return flow.Success(e.PrintValue(c.State, user))
		}
		return flow.Success(e.Print(c.State, e.BaseName(e.Get(c.State, "HOME")[0].First())))
	}
	if c.Name == "seq" {
		return flow.Success(e.Print(c.State, sym.Number()))
	}
	if c.Name == "date" {
		return flow.Success(e.Print(c.State, printedDate(c.Args)))
	}
	return flow.Success(e.Print(c.State, sym.UniqueText(c.Name)))
}

func printedDate(args sym.List) sym.Text {
	o := getopt.Read(args, "-d -v -r -I= --date --reference")
	format := strings.TrimPrefix(o.Operands.First().String(), "+")
	if precision, isISO := o.Value("-I --iso-8601"); isISO && len(precision) == 0 {
		format = "%F"
	}
	return track.DateIn(format, !o.Has("-d -v -r --date --reference"))
}
