package playout

import (
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
)

const hz, period = 50, 20 * time.Millisecond

func TestTheBufferCoversJitterUpToItsLimit(t *testing.T) {
	for _, c := range []struct{ jitter, wait time.Duration }{
		{jitter: 0, wait: maxMargin},
		{jitter: 60 * time.Millisecond, wait: 60*time.Millisecond + maxMargin},
		{jitter: time.Second, wait: maxBuffer},
	} {
		var b Buffer
		b.Restart(hz, 1)
		var sentAt time.Time
		for tick := range 10 * hz {
			sentAt = time.Unix(0, 0).Add(time.Duration(tick) * period)
			if tick%4 == 3 {
				b.Arrived(sentAt.Add(c.jitter))
			} else {
				b.Arrived(sentAt)
			}
		}
		testkit.Equal(t, "the wait under a jitter of "+c.jitter.String(), b.DueAt(1).Sub(sentAt), c.wait)
	}
}

func TestNothingIsBufferedInFastForward(t *testing.T) {
	var b Buffer
	b.Restart(hz, 2)
	b.Arrived(time.Unix(1, 0))
	testkit.Equal(t, "it is due at once", b.DueAt(1).IsZero(), true)
}
