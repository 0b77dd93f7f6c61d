package bench

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	kernel32             = windows.NewLazySystemDLL("kernel32.dll")
	performanceCounter   = kernel32.NewProc("QueryPerformanceCounter")
	performanceFrequency = kernel32.NewProc("QueryPerformanceFrequency")
)

// clock reads the performance counter, because time.Now ticks too coarsely on Windows. Neither call can fail.
func clock() time.Duration {
	var ticks, perSecond int64
	_, _, _ = performanceCounter.Call(uintptr(unsafe.Pointer(&ticks)))
	_, _, _ = performanceFrequency.Call(uintptr(unsafe.Pointer(&perSecond)))
	return time.Duration(ticks/perSecond)*time.Second + time.Duration(ticks%perSecond)*time.Second/time.Duration(perSecond)
}
