package agones

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
)

func TestTheInviteNamesTheAddressAndTheGamesPort(t *testing.T) {
	type ports = []testkit.GamePort
	one := ports{{Name: "any", Port: 7001}}
	for _, c := range []struct {
		given, address string
		ports          ports
		want           string
	}{
		{address: "203.0.113.7", ports: one, want: "203.0.113.7:7001"},
		{address: "2001:db8::7", ports: one, want: "[2001:db8::7]:7001"},
		{address: "n", ports: ports{{Name: "metrics", Port: 9464}, {Name: "default", Port: 2}}, want: "n:2"},
		{address: "n", ports: ports{{Name: "default", Port: 2}, {Name: "game", Port: 3}}, want: "n:3"},
		{address: "n", ports: ports{{Name: "game-tcp", Port: 4}, {Name: "game-udp", Port: 4}, {Port: 5}}, want: "n:4"},
		{address: "n"},
		{ports: one},
		{given: "front.example", address: "n", ports: one, want: "front.example:7001"},
		{given: "[2001:db8::7]", address: "n", ports: one, want: "[2001:db8::7]:7001"},
		{given: "front.example:9", address: "n", ports: one, want: "front.example:9"},
		{given: "front.example", want: "front.example"},
	} {
		inPod(t, func(t *testing.T, p *pod) {
			p.agent.cfg.PublicAddr = c.given
			p.Schedule(c.address, c.ports...)
			testkit.Equal(t, "the address", p.agent.Locate(t.Context()), c.want)
		})
	}
}

func TestReadyWaitsUntilAnAllocationWouldHaveTheInvite(t *testing.T) {
	inPod(t, func(t *testing.T, p *pod) {
		p.Change(func(now *testkit.SidecarState) { now.AnnotationLag = 3 * time.Second })
		p.start()
		testkit.Equal(t, "the invite", p.AwaitState("Ready").InviteAtReady, publicInvite)
		time.Sleep(time.Minute)
		testkit.Equal(t, "calls of Ready", p.Now().Calls["/ready"], 1)
		testkit.Equal(t, "annotations", p.Now().Calls["/metadata/annotation"], 1)
		testkit.Equal(t, "counts", p.Now().Calls[countPath], 1)
		p.hasTold()
	})
}

func TestAServerWithNoUsableAddressSaysSoOnceAndIsNotReady(t *testing.T) {
	inPod(t, func(t *testing.T, p *pod) {
		p.Schedule("")
		p.start()
		time.Sleep(time.Minute)
		p.Schedule("no name", testkit.GamePort{Port: 7031})
		time.Sleep(time.Minute)
		testkit.Equal(t, "the state", p.Now().State, "Scheduled")
		testkit.Equal(t, "the invite", p.Now().Invite(), "")
		p.Schedule("node.example", testkit.GamePort{Port: 7031})
		testkit.Equal(t, "the invite", p.AwaitState("Ready").InviteAtReady, publicInvite)
		p.hasTold("an address and a port", "not a public address")
	})
}

func TestANewInviteIsPublishedAndTheServerStaysAllocated(t *testing.T) {
	inPod(t, func(t *testing.T, p *pod) {
		p.seat(1)
		p.startAllocated()
		p.set(func() { p.invite = "by a relay" })
		time.Sleep(time.Second)
		testkit.Equal(t, "the invite", p.Now().Invite(), "by a relay")
		time.Sleep(time.Minute)
		testkit.Equal(t, "the state", p.Now().State, "Allocated")
	})
}

func TestARestartedContainerPutsNoServerBackInThePool(t *testing.T) {
	for _, state := range []string{"Allocated", "Reserved", "Unhealthy", "Shutdown"} {
		inPod(t, func(t *testing.T, p *pod) {
			p.Change(func(now *testkit.SidecarState) { now.State = state })
			p.start()
			time.Sleep(30 * time.Second)
			testkit.Equal(t, "the invite", p.Now().Invite(), publicInvite)
			testkit.Equal(t, "calls of Ready when "+state, p.Now().Calls["/ready"], 0)
		})
	}
}

func TestAReadyWhoseAnswerWasLostDoesNotUndoAnAllocation(t *testing.T) {
	inPod(t, func(t *testing.T, p *pod) {
		p.Fail("/ready", func(w http.ResponseWriter, r *http.Request) {
			p.Change(func(now *testkit.SidecarState) { now.MuteStreams = true })
			p.Answer(httptest.NewRecorder(), r)
			p.Allocate()
			testkit.HangUp(w, r)
		})
		p.start()
		time.Sleep(30 * time.Second)
		testkit.Equal(t, "calls of Ready", p.Now().Calls["/ready"], 1)
	})
}

func TestWhatFailedOrWasTakenAndLostIsSentAgain(t *testing.T) {
	faults := []http.HandlerFunc{testkit.Stall, testkit.HangUp, answerWith(503, "later"), answerWith(200, "{}")}
	for _, path := range []string{"/gameserver", "/metadata/annotation", "/ready", countPath} {
		for _, fault := range faults {
			inPod(t, func(t *testing.T, p *pod) {
				p.Fail(path, fault)
				p.seat(1, 2)
				p.start()
				time.Sleep(time.Minute)
				p.Fail(path, nil)
				p.Await("all in order after a fault of "+path, func(now testkit.SidecarState) bool {
					return now.State == "Ready" && now.Invite() == publicInvite && now.Players() == 2
				})
			})
		}
	}
}
