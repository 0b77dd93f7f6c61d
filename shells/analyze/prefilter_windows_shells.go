package analyze

import "rmguard/shells"

func (p *Prefilter) mayHaveEffectOnWindows(shells.Dialect) bool { return true }
