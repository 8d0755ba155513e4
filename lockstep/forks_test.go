package lockstep_test

// What a person's word does to those who did not give it.

import (
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
)

// goAlone cuts a member off from the others, and has it take over.
func (y *party) goAlone(m *member) (reunite func()) {
	y.Helper()
	y.forget(m)
	others := append([]*member(nil), y.members...)
	m.part(true, others...)
	m.until("offered to take over", canTakeOver)
	must(y, m.Takeover(background))
	return func() { m.part(false, others...) }
}

func TestTwoSidesThatBothGoOnStayTwoSessions(t *testing.T) {
	gather(t, inTheOpen, func(y *party) {
		ada, bob, cat, dan := y.four(lockstep.Options{Paused: true})
		split := func(blocked bool) {
			ada.part(blocked, cat, dan)
			bob.part(blocked, cat, dan)
		}
		split(true)
		cat.until("offered to take over", canTakeOver)
		must(y, ada.Resume())
		must(y, cat.Takeover(background))
		time.Sleep(5 * time.Second)
		split(false)
		time.Sleep(5 * time.Second)
		y.kill(dan)
		y.kill(bob)
		time.Sleep(5 * time.Second)
		testkit.Equal(y, "both host", ada.Status().Hosting && cat.Status().Hosting, true)
	})
}

func TestAMajorityElectsRatherThanFollowOneWhoWentAlone(t *testing.T) {
	gather(t, inTheOpen, func(y *party) {
		ada, bob, _, dan := y.four(lockstep.Options{})
		y.enter("eve", lockstep.Options{})
		y.goAlone(bob)()
		dan.say("ours")
		time.Sleep(time.Second)
		y.kill(ada)
		host := y.nextHost()
		testkit.Equal(y, "the majority's play", host.ask("SELECT data FROM said"), "ours")

		bob.until("with the elected host", func(s event.Status) bool { return s.Host == host.name })
		y.members = append(y.members, bob)
		y.settle()
	})
}

func TestOneWhoWentAloneStopsLookingAfterAMinute(t *testing.T) {
	gather(t, inTheOpen, func(y *party) {
		ada, bob, _, _ := y.four(lockstep.Options{Paused: true})
		reunite := y.goAlone(bob)
		time.Sleep(61 * time.Second)
		reunite()
		must(y, ada.Handover(background, "cat"))
		y.host = bob.peer
		y.kill(y.enter("eve", lockstep.Options{}))
		time.Sleep(10 * time.Second)
		testkit.Equal(y, "bob hosts", bob.Status().Hosting, true)
	})
}

func TestAKickIsNoWordToGoOnAlone(t *testing.T) {
	gather(t, inTheOpen, func(y *party) {
		ada := y.found("ada", lockstep.Options{})
		bob, cat := y.enter("bob", lockstep.Options{}), y.enter("cat", lockstep.Options{})
		time.Sleep(time.Second)
		ada.part(true, bob, cat)
		must(y, ada.Kick(background, "bob"))
		must(y, ada.Kick(background, "cat"))
		y.nextHost(bob, cat)
		y.host = ada.peer
		testkit.Equal(y, "the old host's speed", y.speedOver(20*time.Second), 0)
	})
}
