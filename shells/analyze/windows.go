package analyze

import "rmguard/shells"

func windowsFrontEnd(shells.Dialect) frontEnd { return frontEnd{run: notRead} }

func windowsPrograms(string) command { return command{} }

func notRead(e *evaluator, s *state) outcome {
	e.unreadable(e.source, "this language is not read")
	return either(s)
}
