// Package verdicts has no code. Its tests judge whole commands, on in-memory disks and on the real one.
package verdicts
