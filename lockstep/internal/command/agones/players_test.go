package agones

import (
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
)

func TestTheCounterHoldsTheSeatsInUseUpToItsCapacity(t *testing.T) {
	inPod(t, func(t *testing.T, p *pod) {
		p.start()
		counts := func(want int64, seats ...int) {
			p.seat(seats...)
			time.Sleep(time.Second)
			testkit.Equal(t, "players", p.Now().Players(), want)
		}
		counts(2, 0, 1, botSeat)
		counts(8, 1, 2, 3, 4, 5, 6, 7, 8, 9)
		counts(0)
		p.hasTold()
	})
}

func TestASpecWithNoCounterCostsOneCallAndOneNotice(t *testing.T) {
	inPod(t, func(t *testing.T, p *pod) {
		p.Change(func(now *testkit.SidecarState) { now.Counters = nil })
		p.startAllocated()
		p.seat(1)
		time.Sleep(time.Minute)
		testkit.Equal(t, "counts", p.Now().Calls[countPath], 1)
		p.hasTold(`notice {Agones gets no count`)
	})
}

func TestOnlyAnAllocatedServerEndsForBeingEmpty(t *testing.T) {
	inPod(t, func(t *testing.T, p *pod) {
		const almost = DefaultEmptyTimeout - time.Second
		p.start()
		testkit.Equal(t, "ends while ready", p.endsWithin(3*DefaultEmptyTimeout), false)
		p.Allocate()
		testkit.Equal(t, "ends before players can come", p.endsWithin(almost), false)
		p.Allocate()
		testkit.Equal(t, "ends soon after a second allocation", p.endsWithin(almost), false)
		p.seat(1)
		testkit.Equal(t, "ends with a player", p.endsWithin(3*DefaultEmptyTimeout), false)
		p.seat(0, botSeat)
		testkit.Equal(t, "ends before the player can return", p.endsWithin(almost), false)
		testkit.Equal(t, "ends with a spectator and its own bot", p.endsWithin(2*time.Second), true)
		p.hasTold("no player has been here for 1m0s")
	})
}

func TestAnEmptyTimeoutOfZeroIsNever(t *testing.T) {
	inPod(t, func(t *testing.T, p *pod) {
		p.agent.cfg.EmptyTimeout = 0
		p.startAllocated()
		testkit.Equal(t, "ends", p.endsWithin(3*DefaultEmptyTimeout), false)
	})
}

func TestAnAllocationIsSeenThoughTheStreamMissesIt(t *testing.T) {
	for _, spoil := range []func(*testkit.SidecarState){
		func(now *testkit.SidecarState) { now.MuteStreams = true },
		func(now *testkit.SidecarState) { now.Faults["/watch/gameserver"] = testkit.HangUp },
	} {
		inPod(t, func(t *testing.T, p *pod) {
			p.Change(spoil)
			p.startAllocated()
			testkit.Equal(t, "ends", p.endsWithin(DefaultEmptyTimeout+pollEvery+time.Second), true)
		})
	}
}

func TestAStreamThatEndsIsOpenedAgain(t *testing.T) {
	inPod(t, func(t *testing.T, p *pod) {
		p.Fail("/watch/gameserver", answerWith(200, `{"error": {"code": 14, "message": "closing"}}`+"\n"))
		p.start()
		p.AwaitState("Ready")
		p.hasTold()
		p.Fail("/watch/gameserver", nil)
		p.Fail("/gameserver", testkit.HangUp)
		p.Allocate()
		testkit.Equal(t, "ends", p.endsWithin(DefaultEmptyTimeout+2*time.Second), true)
	})
}

func TestAGameThatHasFailedLeavesThePoolButNotItsPlayers(t *testing.T) {
	for _, isAllocated := range []bool{false, true} {
		inPod(t, func(t *testing.T, p *pod) {
			p.start()
			p.AwaitState("Ready")
			if isAllocated {
				p.Allocate()
				time.Sleep(time.Second)
			}
			p.set(func() { p.status.Failure = "no such column" })
			testkit.Equal(t, "ends", p.endsWithin(time.Second), !isAllocated)
		})
	}
}

func TestTheCounterIncludesTheSeatsThatAreHeldForLostPlayers(t *testing.T) {
	inPod(t, func(_ *testing.T, p *pod) {
		p.startAllocated()
		p.seat(1)
		p.set(func() { p.status.HeldSeats = 2 })
		p.Await("3 players", func(now testkit.SidecarState) bool { return now.Players() == 3 })
	})
}
