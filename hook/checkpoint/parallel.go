package checkpoint

import (
	"fmt"
	"runtime"
)

// inParallel runs work on several threads, and waits for them. A panic in one becomes the caller's, who can recover
// from it, where it would otherwise end the process with the exit code that makes an agent carry on.
func inParallel(most int, work func()) {
	threads := min(most, runtime.GOMAXPROCS(0))
	ended := make(chan error, threads)
	for range threads {
		go func() {
			defer func() {
				var failure error
				if problem := recover(); problem != nil {
					failure = fmt.Errorf("%v", problem)
				}
				ended <- failure
			}()
			work()
		}()
	}
	for range threads {
		if failure := <-ended; failure != nil {
			panic(failure)
		}
	}
}
