package outbox

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/proto"
)

func withTaps(actions string) *Outbox {
	var o Outbox
	for _, action := range actions {
		o.Add(proto.Command{Input: proto.Input{Action: string(action)}}, time.Time{})
	}
	return &o
}

func list(commands []Pending) (text string) {
	for _, p := range commands {
		text += fmt.Sprint(p.Input.Action, p.Sequence)
	}
	return text
}

func TestWhatANewHostMayLackIsSentAgainWithNoGap(t *testing.T) {
	o := withTaps("abcd")
	for i, p := range o.Take(1, 3) {
		o.Keep(p, int64(10+i))
	}
	o.ForgetSettled(10)
	o.Reopen()
	testkit.Equal(t, "all but the one that was safe", list(o.All()), "b2c3d4")
	testkit.Equal(t, "lost to a host that has none", o.CloseGap(0), 1)
	testkit.Equal(t, "under their new numbers", list(o.All()), "b1c2d3")
	testkit.Equal(t, "the last", o.Last(), 3)
}

func TestAFullOutboxStillTakesAReleaseAndAControl(t *testing.T) {
	var o Outbox
	for range maxPending {
		o.Add(proto.Command{}, time.Time{})
	}
	testkit.Equal(t, "a tap", o.HasRoomFor(proto.Command{}), false)
	testkit.Equal(t, "a release", o.HasRoomFor(proto.Command{Input: proto.Input{Kind: proto.InputRelease}}), true)
	testkit.Equal(t, "a control", o.HasRoomFor(proto.Command{Control: proto.Resume}), true)
}
