package bench

import (
	"os"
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
func (p Process) PeakKiB() (int64, error) {
	var handle windows.Handle
	var openErr error
	_, err := p.run(func(process *os.Process) {
		handle, openErr = windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.PROCESS_VM_READ, false, uint32(process.Pid))
	})
	if openErr != nil {
		return 0, openErr
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	if err != nil {
		return 0, err
	}
	counters := memoryCounters{size: uint32(unsafe.Sizeof(memoryCounters{}))}
	if ok, _, err := processMemoryInfo.Call(uintptr(handle), uintptr(unsafe.Pointer(&counters)), uintptr(counters.size)); ok == 0 {
		return 0, err
	}
	return int64(counters.peakWorkingSet >> 10), nil
}
