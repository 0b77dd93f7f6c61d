package policy

func (j *judgement) git() {}

func (j *judgement) removeRepository(victim) {}

// GitAlias looks up an alias in git's configuration.
func (p *Policy) GitAlias(dir, name string) (string, bool) { return "", false }
