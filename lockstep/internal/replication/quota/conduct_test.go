package quota

import (
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
)

func TestRunawaysAreForgottenAfterAQuietTime(t *testing.T) {
	c, now := Conduct{}, time.Unix(0, 0)
	for _, step := range []struct{ after, hold time.Duration }{
		{0, 2 * time.Second}, {9 * time.Minute, 8 * time.Second}, {9 * time.Minute, 32 * time.Second}, {11 * time.Minute, 2 * time.Second},
	} {
		now = now.Add(step.after)
		testkit.Must(t, c.HeldBack(1, now))
		c.NoteRunaway(1, false, now)
		testkit.ErrorHas(t, c.HeldBack(1, now.Add(step.hold-1)), step.hold.String())
		testkit.Must(t, c.HeldBack(1, now.Add(step.hold)))
		testkit.Must(t, c.HeldBack(2, now))
	}
	c.Forget(now.Add(time.Hour))
	testkit.Equal(t, "players remembered", len(c), 0)
}
