package languages

import (
	"cmp"
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/inline"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
)

// suite is the functions of a file of tests that are found by their names, as pytest, unittest and minitest find them.
type suite struct {
	*eval.Evaluator
	members []suiteMember
}

type suiteMember struct {
	*flow.Function
	name   string
	class  int
	source string // with its decorators
}

const (
	setUpNames = "pytest_configure pytest_sessionstart setUpModule setup_module setUpClass setup_class " +
		"setup_function setup_method setUp asyncSetUp setup"
	tearDownNames = "teardown asyncTearDown tearDown teardown_method teardown_function teardown_class tearDownClass " +
		"teardown_module tearDownModule pytest_sessionfinish pytest_unconfigure"
)

// runTestFunctions runs each test from the state that the file has left, so that one test's patches do not protect the
// next.
func runTestFunctions(e *eval.Evaluator, defined []inline.Definition, s *flow.State) {
	t := suite{Evaluator: e}
	s = t.addSharedFixtures(s)
	shared := len(t.members)
	t.add(defined, e.Origin)
	for _, test := range t.members[shared:] {
		isSkipped := strings.HasPrefix(test.source, "@pytest.mark.skip(") || strings.HasPrefix(test.source, "@unittest.skip(")
		if strings.HasPrefix(test.name, "test") && !isSkipped && !strings.Contains(test.decorators(), "fixture") {
			e.Subshell(s, func(s *flow.State) flow.Outcome { return flow.Either(t.run(test, s)) })
		}
	}
}

func (t *suite) add(defined []inline.Definition, from flow.Origin) {
	for _, d := range defined {
		start := d.Start
		for start > 0 {
			previous := strings.LastIndexByte(strings.TrimRight(from.Source[:start], " \t\n"), '\n') + 1
			if !strings.HasPrefix(strings.TrimSpace(from.Source[previous:start]), "@") {
				break
			}
			start = previous
		}
		source := strings.TrimSpace(from.Source[start:d.End])
		function := &flow.Function{Function: d.Function, Origin: from}
		t.members = append(t.members, suiteMember{Function: function, name: strings.TrimPrefix(d.Name, "."), class: d.Class, source: source})
	}
}

func (m suiteMember) decorators() string {
	decorators, _, _ := strings.Cut(m.source, "def ")
	return decorators
}

// addSharedFixtures reads the conftest.py of the working folder, and the one beside the file.
func (t *suite) addSharedFixtures(s *flow.State) *flow.State {
	if t.Dialect != shells.Python {
		return s
	}
	outer := t.Origin
	for _, dir := range (sym.Value{{sym.Plain(".")}, {t.DirName(t.Argv0)}}).Members() {
		if code, onDisk, found := t.ReadFile(s, sym.Concat(dir, sym.Plain("/conftest.py"))); found {
			t.Origin = flow.Origin{Dialect: shells.Python, Source: t.Encode(code), Script: onDisk}
			tree, defined := inline.ParseWithDefinitions(t.Source, shells.Python)
			t.add(defined, t.Origin)
			s = cmp.Or(t.Settle(t.Run(tree, s)), s)
		}
	}
	t.Origin = outer
	return s
}

// find returns the function of a name that a test sees: its own class's, or else the last one defined.
func (t *suite) find(name string, class int) (found *suiteMember) {
	for i, member := range t.members {
		isVisible := member.name == name && (class != 0 || member.class == 0)
		isHidden := found != nil && found.class == class && member.class != class
		if isVisible && !isHidden {
			found = &t.members[i]
		}
	}
	return found
}

func (t *suite) run(test suiteMember, s *flow.State) *flow.State {
	empty := sym.One(sym.Box(&sym.Record{}))
	run := testRun{suite: t, class: test.class, values: map[string]sym.Value{}}
	run.x = t.Expansion(t.Set(t.Set(s, "$self", empty), "$cls", empty))
	for _, member := range t.members {
		isInScope := member.class == 0 || member.class == test.class
		if strings.Contains(member.decorators(), "autouse=True") && isInScope {
			run.fixture(member.name)
		}
	}
	run.callEach(setUpNames)
	run.call(&test)
	run.callEach(tearDownNames)
	for _, fixture := range slices.Backward(run.started) {
		run.call(fixture)
	}
	return run.x.State
}

// testRun is one test with what goes before and after it.
type testRun struct {
	*suite
	x          eval.Expansion
	class      int
	values     map[string]sym.Value // of the fixtures
	started    []*suiteMember       // the fixtures that go on after a yield
	diskMocked bool
}

func (r *testRun) callEach(names string) {
	for name := range strings.SplitSeq(names, " ") {
		if member := r.find(name, r.class); member != nil {
			r.call(member)
			if strings.HasSuffix(strings.ToLower(name), "class") {
				r.x.State = r.Set(r.x.State, "$self", r.Get(r.x.State, "$cls"))
			}
		}
	}
}

// call gives a function the fixtures that its parameters name. What follows runs even if it throws.
func (r *testRun) call(member *suiteMember) sym.Value {
	var a Arguments
	for _, param := range member.Params {
		a.At = append(a.At, r.fixture(strings.TrimPrefix(param.Name, "$")))
	}
	m := mocksIn(member.source)
	r.diskMocked = r.diskMocked || m.disk
	if r.diskMocked {
		return sym.Value{nil}
	}
	before := cmp.Or(withMocks(r.Evaluator, r.x.State, m), r.x.State)
	r.x.State = before
	result := call(&r.x, member.Function, a)
	r.x.State = cmp.Or(r.x.State, before)
	return result
}

// fixture returns a fixture's value, and sets it up the first time that it is asked for.
func (r *testRun) fixture(name string) sym.Value {
	if v, made := r.values[name]; made {
		return v
	}
	r.values[name] = sym.One(sym.Text{{Kind: sym.Hole, Flags: sym.Symbol | sym.Unset, Text: name}})
	switch member := r.find(name, r.class); {
	case member != nil:
		outer := r.StopsAtYield
		r.StopsAtYield = true
		r.values[name] = r.call(member)
		r.StopsAtYield = outer
		if strings.Contains(member.source, "yield") {
			r.started = append(r.started, member)
		}
	case name == "fs": // of pyfakefs
		r.diskMocked = true
	case !wordset.Has("monkeypatch request tmp_path_factory tmpdir_factory", name):
		// tmp_path and tmpdir, and whatever a plugin or a parametrization gives, which is hardly ever a real place.
		var temp sym.Text
		r.x.State, temp = r.NewTempFolder(r.x.State)
		r.values[name] = sym.One(temp)
	}
	return r.values[name]
}
