package agones

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/event"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const (
	botSeat      = 99
	publicInvite = "invite to node.example:7031"
	countPath    = "/v1beta1/counters/players"
)

// pod is an agent between a sidecar and a session that does as the test says, in virtual time.
type pod struct {
	*testkit.Sidecar
	t     *testing.T
	agent *Agent
	conns chan net.Conn
	// done is closed when the session ends, and closed when the sidecar stops listening.
	done, closed chan struct{}
	end          func()

	mu     sync.Mutex
	status event.Status
	invite string
	told   []string
}

// inPod runs a test with a server that is scheduled, and an agent that has not started.
func inPod(t *testing.T, test func(t *testing.T, p *pod)) {
	t.Setenv(portVariable, "1") // never dialled: the connections are pipes
	synctest.Test(t, func(t *testing.T) {
		p := &pod{Sidecar: testkit.NewSidecar(t), t: t, status: event.Status{Hosting: true, Phase: event.Playing}, invite: "private"}
		p.conns, p.done, p.closed = make(chan net.Conn), make(chan struct{}), make(chan struct{})
		p.end = sync.OnceFunc(func() { close(p.done) })
		var err error
		p.agent, err = New(Config{EmptyTimeout: DefaultEmptyTimeout, Emit: p.emit})
		testkit.Must(t, err)
		p.agent.sidecar.client.Transport.(*http.Transport).DialContext = p.dial
		p.Serve(p)
		p.Schedule("node.example", testkit.GamePort{Name: "game", Port: 7031})
		test(t, p)
	})
}

func (p *pod) start() {
	var serving sync.WaitGroup
	serving.Go(func() { p.agent.Serve(p, func(player int) bool { return player == botSeat }, p.end) })
	go p.CheckHealth()
	p.t.Cleanup(func() {
		p.end()
		serving.Wait()
	})
}

func (p *pod) startAllocated() {
	p.start()
	p.AwaitState("Ready")
	p.Allocate()
}

func (p *pod) dial(context.Context, string, string) (net.Conn, error) {
	ours, theirs := net.Pipe()
	select {
	case p.conns <- theirs:
		return ours, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pod) Accept() (net.Conn, error) {
	select {
	case conn := <-p.conns:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pod) Close() error {
	close(p.closed)
	return nil
}

func (p *pod) Addr() net.Addr        { return &net.TCPAddr{} }
func (p *pod) Done() <-chan struct{} { return p.done }

func (p *pod) Status() event.Status {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.status
}

func (p *pod) Invite() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.invite
}

func (p *pod) SetPublicAddr(_ context.Context, addr string) error {
	if strings.Contains(addr, " ") {
		return errors.New("not a public address")
	}
	p.set(func() { p.invite = "invite to " + addr })
	return nil
}

func (p *pod) set(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

// seat makes the peers those of these seats, where 0 is a spectator.
func (p *pod) seat(players ...int) {
	var peers []event.Peer
	for _, player := range players {
		peers = append(peers, event.Peer{Player: player})
	}
	p.set(func() { p.status.Peers = peers })
}

func (p *pod) emit(e event.Event) {
	p.set(func() { p.told = append(p.told, fmt.Sprint(e.Kind(), " ", e)) })
}

// hasTold insists on all the events so far, each by a part of it.
func (p *pod) hasTold(parts ...string) {
	p.t.Helper()
	p.mu.Lock()
	defer p.mu.Unlock()
	if !slices.EqualFunc(p.told, parts, strings.Contains) {
		p.t.Fatalf("told %q, want %q", p.told, parts)
	}
}

// endsWithin waits that long at most.
func (p *pod) endsWithin(d time.Duration) bool {
	select {
	case <-p.done:
		return true
	case <-time.After(d):
		return false
	}
}

func answerWith(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}
