// Package format writes numbers and times as the window shows them.
package format

import (
	"fmt"
	"strconv"
	"time"
	"unicode"
	"unicode/utf8"
)

// GameTime writes simulated seconds as 1:02:03 or 2:03.4.
func GameTime(seconds float64) string {
	const roundingError = 1e-6
	tenths := int64(seconds*10 + roundingError)
	whole := tenths / 10
	if whole >= 3600 {
		return fmt.Sprintf("%d:%02d:%02d", whole/3600, whole/60%60, whole%60)
	}
	return fmt.Sprintf("%d:%02d.%d", whole/60, whole%60, tenths%10)
}

// Int writes 1,234,567.
func Int(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count writes 1 tick or 2 ticks.
func Count(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Int(n) + " " + noun
}

// Speed writes 0.5x or 16x.
func Speed(speed float64) string { return fmt.Sprintf("%.3gx", speed) }

// Duration writes 250 µs, 2.5 ms or 25 ms.
func Duration(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return fmt.Sprintf("%d µs", d.Microseconds())
	case d < 10*time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%d ms", d.Milliseconds())
}

// Bytes writes 250 kB or 2.5 MB.
func Bytes(n int64) string {
	if n < 1e6 {
		return fmt.Sprintf("%d kB", n/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(n)/1e6)
}

// Sentence starts a text with a capital.
func Sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}
