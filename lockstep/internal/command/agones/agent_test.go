package agones

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
)

func TestAHungHostTurnsUnhealthyAndAPausedOrBusyOneDoesNot(t *testing.T) {
	inPod(t, func(t *testing.T, p *pod) {
		p.set(func() { p.status.Paused, p.status.HostBusy = true, true })
		p.start()
		time.Sleep(time.Minute + time.Second)
		testkit.Equal(t, "the state", p.Now().State, "Ready")
		testkit.Equal(t, "pings", p.Now().Calls["/health"], 31)
		p.set(func() { p.status.Hung = true })
		p.AwaitState("Unhealthy")
		testkit.Equal(t, "pings", p.Now().Calls["/health"], 31)
		p.hasTold("the simulation has hung")
	})
}

func TestNoStalledCallHoldsUpThePings(t *testing.T) {
	inPod(t, func(t *testing.T, p *pod) {
		p.startAllocated()
		p.Fail("/health", p.Answer)
		p.Fail("", testkit.Stall)
		p.seat(1)
		p.set(func() { p.invite = "another" })
		before := p.Now().Calls["/health"]
		time.Sleep(time.Minute)
		testkit.Equal(t, "pings", p.Now().Calls["/health"]-before, 30)
		p.hasTold("error {Agones: the sidecar does not answer")
	})
}

func TestALateOrLostSidecarIsToldOfOnce(t *testing.T) {
	inPod(t, func(t *testing.T, p *pod) {
		outage := func() {
			p.Fail("", testkit.HangUp)
			time.Sleep(8 * time.Second)
			p.Fail("", nil)
			time.Sleep(8 * time.Second)
		}
		p.Fail("", testkit.HangUp)
		p.start()
		outage()
		outage()
		testkit.Equal(t, "the state", p.Now().State, "Ready")
		p.hasTold("notice {waiting for Agones's sidecar at localhost:1", "answers", "error {Agones: the sidecar does not answer", "answers")
	})
}

func TestABadAnswerIsNamedOnceAndAsText(t *testing.T) {
	huge := answerWith(200, strings.Repeat(" ", maxAnswerBytes+1))
	redirect := http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect).ServeHTTP
	for _, c := range []struct {
		path  string
		fault http.HandlerFunc
		want  string
	}{
		{path: "/health", fault: huge, want: "has more than"},
		{path: "/watch/gameserver", fault: huge, want: "has more than"},
		{path: "/watch/gameserver", fault: answerWith(200, "<html>\n"), want: "cannot be read"},
		{path: "/metadata/annotation", fault: redirect, want: "status 307"},
		{path: countPath, fault: answerWith(500, "no\x1b[2J"+strings.Repeat("!", 1000)), want: "status 500: no"},
	} {
		inPod(t, func(t *testing.T, p *pod) {
			p.Fail(c.path, c.fault)
			p.start()
			time.Sleep(3 * time.Second)
			p.hasTold(c.want)
			p.set(func() {
				testkit.Equal(t, "short and plain", len(p.told[0]) < 2*maxReasonBytes && !strings.Contains(p.told[0], "\x1b"), true)
			})
		})
	}
}

func TestNeitherTheStartNorTheEndWaitsLongForTheSidecar(t *testing.T) {
	inPod(t, func(t *testing.T, p *pod) {
		p.Fail("", testkit.Stall)
		signalled, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		testkit.Equal(t, "the wait until a signal", testkit.Timed(func() { p.agent.Locate(signalled) })(), time.Second)
		testkit.Equal(t, "the wait to start", testkit.Timed(func() { p.agent.Locate(t.Context()) })(), locateWithin)
		testkit.Equal(t, "the wait to end", testkit.Timed(p.agent.Shutdown)(), shutdownWithin)
		p.agent.Shutdown()
		p.hasTold("not told of the shutdown")
	})
}

func TestAShutdownIsTriedAgain(t *testing.T) {
	inPod(t, func(t *testing.T, p *pod) {
		p.Fail("", testkit.HangUp)
		time.AfterFunc(time.Second, func() { p.Fail("", nil) })
		p.agent.Shutdown()
		testkit.Equal(t, "the state", p.Now().State, "Shutdown")
	})
}
