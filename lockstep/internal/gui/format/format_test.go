package format

import (
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
)

func TestNumbersAreWrittenForPeople(t *testing.T) {
	for want, got := range map[string]string{
		"2:03.4":    GameTime(123.4),
		"1:02:03":   GameTime(3723.9),
		"1,234,567": Int(1234567),
		"-123":      Int(-123),
		"1 tick":    Count(1, "tick"),
		"0 ticks":   Count(0, "tick"),
		"0.125x":    Speed(0.125),
		"250 µs":    Duration(250 * time.Microsecond),
		"2.5 ms":    Duration(2500 * time.Microsecond),
		"999 kB":    Bytes(999_999),
		"Élan":      Sentence("élan"),
	} {
		testkit.Equal(t, "the text", got, want)
	}
}
