package deep // want package:"outlines"

import "time"

func Stamp() int64 { return time.Now().Unix() }

func Excused() int64 {
	return time.Now().Unix() //tickvet:ignore only for a log
}
