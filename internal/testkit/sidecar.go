package testkit

import (
	"fmt"
	"maps"
	"net"
	"net/http"
	"sync"
	"testing"
	"time"
)

const (
	sdkPrefix = "agones.dev/sdk-"
	// Agones's defaults for health.
	healthPeriod     = 5 * time.Second
	failureThreshold = 3
	// sidecarPatience bounds Await. Only a failing test waits that long.
	sidecarPatience = time.Minute
)

// Sidecar stands in for the sidecar of Agones, and for the cluster behind it.
// A call that Agones would refuse, or that its docs do not describe, fails the test.
type Sidecar struct {
	t testing.TB

	mu      sync.Mutex
	now     SidecarState
	version int
	changed chan struct{}
	// lastPing and failures are those of CheckHealth.
	lastPing time.Time
	failures int
}

// SidecarState is all that a test can see of a [Sidecar], and change.
type SidecarState struct {
	GameServer
	// Calls counts the requests for each path, whatever became of them.
	Calls map[string]int
	// Faults answer for a path, in place of the sidecar. That of "" answers for all others.
	Faults map[string]http.HandlerFunc
	// AnnotationLag is how long an annotation takes to show. A change of state overtakes it, as it does when Agones must try again.
	AnnotationLag time.Duration
	// MuteStreams keeps changes from the streams that are open.
	MuteStreams bool
	// InviteAtReady is what the first allocation could have been answered with.
	InviteAtReady string
}

// NewSidecar has a server that is not yet scheduled, with a counter for 8 players.
func NewSidecar(t testing.TB) *Sidecar {
	server := GameServer{State: "Starting", Annotations: map[string]string{}, Counters: map[string]Counter{"players": {Capacity: 8}}}
	now := SidecarState{GameServer: server, Calls: map[string]int{}, Faults: map[string]http.HandlerFunc{}}
	return &Sidecar{t: t, now: now, changed: make(chan struct{})}
}

// Stall is a fault: the call is never answered.
func Stall(_ http.ResponseWriter, r *http.Request) {
	drain(r) // or the server would not notice that the caller has gone
	<-r.Context().Done()
}

// HangUp is a fault: the connection is closed with no answer.
func HangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

// Serve answers on a listener until the test ends.
func (s *Sidecar) Serve(listener net.Listener) {
	server := &http.Server{Handler: s}
	go func() { _ = server.Serve(listener) }()
	s.t.Cleanup(func() { _ = server.Close() })
}

// ServeOnLoopback returns the variable by which a host finds it, as NAME=VALUE.
func (s *Sidecar) ServeOnLoopback() (variable string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(s.t, err)
	s.Serve(listener)
	return fmt.Sprint("AGONES_SDK_HTTP_PORT=", listener.Addr().(*net.TCPAddr).Port)
}

// Change does what the cluster or bad luck would.
func (s *Sidecar) Change(change func(*SidecarState)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.now)
	s.version++
	close(s.changed)
	s.changed = make(chan struct{})
}

// Schedule gives the server its place.
func (s *Sidecar) Schedule(address string, ports ...GamePort) {
	s.Change(func(now *SidecarState) { now.State, now.Address, now.Ports = "Scheduled", address, ports })
}

// Allocate returns the invite of a server that is ready, or allocated already.
func (s *Sidecar) Allocate() (invite string) {
	s.t.Helper()
	s.Change(func(now *SidecarState) {
		if now.State != "Ready" && now.State != "Allocated" {
			s.t.Errorf("a server that is %s cannot be allocated", now.State)
		}
		now.State, invite = "Allocated", now.Invite()
		now.Annotations["agones.dev/last-allocated"] = time.Now().Format(time.RFC3339Nano)
	})
	return invite
}

// Fail sets the fault of a path, or with nil mends it.
func (s *Sidecar) Fail(path string, fault http.HandlerFunc) {
	s.Change(func(now *SidecarState) { now.Faults[path] = fault })
}

// Now returns a copy.
func (s *Sidecar) Now() SidecarState {
	now, _, _ := s.look()
	return now
}

func (s *Sidecar) look() (now SidecarState, version int, changed <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now = s.now
	now.GameServer, now.Calls, now.Faults = now.clone(), maps.Clone(now.Calls), maps.Clone(now.Faults)
	return now, s.version, s.changed
}

// Await returns the first state that it sees for which a condition holds.
func (s *Sidecar) Await(what string, holds func(SidecarState) bool) SidecarState {
	s.t.Helper()
	timeout := time.After(sidecarPatience)
	for {
		now, _, changed := s.look()
		if holds(now) {
			return now
		}
		select {
		case <-changed:
		case <-timeout:
			s.t.Fatalf("the sidecar never saw %s; it has %+v", what, now)
		}
	}
}

// AwaitState waits until the server is "Ready", say.
func (s *Sidecar) AwaitState(state string) SidecarState {
	s.t.Helper()
	return s.Await("the state "+state, func(now SidecarState) bool { return now.State == state })
}

// CheckHealth makes the server Unhealthy, for good, after too many periods with no ping. It returns when the test ends.
// It is for virtual time, where a busy machine delays no ping.
func (s *Sidecar) CheckHealth() {
	for {
		select {
		case <-s.t.Context().Done():
			return
		case <-time.After(healthPeriod):
		}
		s.Change(func(now *SidecarState) {
			if time.Since(s.lastPing) > healthPeriod {
				s.failures++
			}
			if s.failures >= failureThreshold && now.State != "Shutdown" {
				now.State = "Unhealthy"
			}
		})
	}
}
