// Package panics turns a panic in a game's Go code into an error that says where it happened.
package panics

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
)

// Catch returns the error of call, or else that of its panic.
func Catch(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic at %s: %v", site(), cause)
		}
	}()
	return call()
}

func site() string {
	var stack [16]uintptr
	const ownFrames = 3 // Callers, site and the deferred function
	frames := runtime.CallersFrames(stack[:runtime.Callers(ownFrames, stack[:])])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(strings.TrimPrefix(frame.Function, "internal/"), "runtime") {
			return fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line)
		}
	}
}
