package analyze

import "rmguard/shells"

func inlineFrontEnd(shells.Dialect) frontEnd {
	return frontEnd{run: func(e *evaluator, s *state) outcome {
		e.unreadable(e.source, "this language is not read")
		return either(s)
	}}
}

func interpreters(name string) command {
	if name == "bun" {
		return acting(packageManager)
	}
	return command{}
}
