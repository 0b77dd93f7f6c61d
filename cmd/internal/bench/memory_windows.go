package bench

import (
	"errors"
	"os"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

var processMemoryInfo = kernel32.NewProc("K32GetProcessMemoryInfo")

// memoryCounters is PROCESS_MEMORY_COUNTERS.
type memoryCounters struct {
	size, _        uint32
	peakWorkingSet uintptr
	_              [7]uintptr
}

// PeakKiB runs the process once, untimed, and returns its peak working set, without that of its children.
func (p Process) PeakKiB() (peak int64, err error) {
	var watcher sync.WaitGroup
	var watchErr error
	_, err = p.run(func(process *os.Process) {
		var handle windows.Handle
		if handle, watchErr = windows.OpenProcess(windows.PROCESS_QUERY_INFORMATION|windows.PROCESS_VM_READ|windows.SYNCHRONIZE, false, uint32(process.Pid)); watchErr == nil {
			watcher.Go(func() { peak = watchPeak(handle) })
		}
	})
	watcher.Wait()
	return peak, errors.Join(err, watchErr)
}

// watchPeak asks until the process has ended and once more. Windows gives the exact figure then, while wine only
// answers for a living process.
func watchPeak(process windows.Handle) (kib int64) {
	defer func() { _ = windows.CloseHandle(process) }()
	for running := true; running; {
		event, _ := windows.WaitForSingleObject(process, 1)
		running = event == uint32(windows.WAIT_TIMEOUT)
		counters := memoryCounters{size: uint32(unsafe.Sizeof(memoryCounters{}))}
		if ok, _, _ := processMemoryInfo.Call(uintptr(process), uintptr(unsafe.Pointer(&counters)), uintptr(counters.size)); ok != 0 {
			kib = max(kib, int64(counters.peakWorkingSet>>10))
		}
	}
	return kib
}
