// Package library is somebody else's module.
package library

import "time"

func Stamp() int64 { return time.Now().Unix() }
