//go:build unix

package bench

import "time"

var epoch = time.Now()

func clock() time.Duration { return time.Since(epoch) }
