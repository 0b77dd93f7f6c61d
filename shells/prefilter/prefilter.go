// Package prefilter sorts commands in one pass, without allocating or opening a file.
package prefilter

import "rmguard/shells/analyze"

// Prefilter holds the buffers for one pass at a time.
type Prefilter = analyze.Prefilter

// Class is what a pass has made certain of a command.
type Class = analyze.Class

// The classes.
const (
	OnlyReads     = analyze.OnlyReads
	LosesNothing  = analyze.LosesNothing
	MayHaveEffect = analyze.MayHaveEffect
)
