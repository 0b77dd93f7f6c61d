package gitrules

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"rmguard/hook/git"
)

// timeLimit covers all that one Judge asks. It leaves time for a refusal inside the hook's own deadline.
const timeLimit = 3 * time.Second

// query is one run of git. Its other fields may be read once done is closed.
type query struct {
	done chan struct{}
	git.Answer
	err error // git gave no answer, as opposed to answering with an error
}

// start runs git in the background, unless the same has been asked before.
func (j *Judge) start(question git.Question) *query {
	key := strings.Join(append([]string{question.Input, question.Dir, strconv.FormatBool(question.AtTop)}, question.Args...), "\x00")
	if q := j.queries[key]; q != nil {
		return q
	}
	if j.queries == nil {
		j.queries = map[string]*query{}
		j.deadline = time.Now().Add(timeLimit)
		j.runner = git.Find(j.Machine)
	}
	q := &query{done: make(chan struct{})}
	j.queries[key] = q
	question.Deadline = j.deadline
	go func() {
		defer close(q.done)
		q.Answer, q.err = j.runner.Ask(question)
	}()
	return q
}

// await returns a query's output, and whether git succeeded. No answer at all is the Judge's failure.
func (j *Judge) await(q *query) (output string, ok bool) {
	<-q.done
	if errors.Is(q.err, git.ErrLate) {
		j.fail(errors.New("git did not answer within " + timeLimit.String()))
	}
	j.fail(q.err)
	return q.Stdout, q.Succeeded
}

// require is await for a question that every repository can answer.
func (j *Judge) require(q *query) string {
	output, ok := j.await(q)
	if ok {
		return output
	}
	hasNoTree := strings.Contains(q.Stderr, "not a git repository") || strings.Contains(q.Stderr, "must be run in a work tree")
	if j.failure == nil && !hasNoTree {
		complaint, _, _ := strings.Cut(q.Stderr[max(strings.Index(q.Stderr, "fatal: "), 0):], "\n")
		j.fail(errors.New("git failed (" + strings.TrimSpace(complaint) + ")"))
	}
	return ""
}
