// Package agones makes a host one of Agones's game servers, by the REST API of the sidecar in its pod.
//
// Each duty has a goroutine of its own, and reads only copies of the session's status.
// So the sidecar never holds up a tick, and a slow call never holds up the pings.
package agones

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
)

const (
	// DefaultEmptyTimeout leaves time for the first players to arrive, and for the last one to come back.
	DefaultEmptyTimeout = time.Minute

	// pingEvery is well within Agones's default period of 5 s.
	pingEvery = 2 * time.Second
	// lookEvery is how often the session is compared with what Agones was told.
	lookEvery = 250 * time.Millisecond
	// retryAfter is the least time between a call that failed and its next try.
	retryAfter = time.Second
	// locateWithin is how long the start waits for the public address, so that the first invite is as a rule the only one.
	locateWithin = 2 * time.Second
	// shutdownWithin is how long the end of the program waits for a sidecar that does not answer.
	shutdownWithin = 3 * time.Second
)

// Session is what an [Agent] needs of a host's session.
type Session interface {
	Status() event.Status
	Invite() string
	SetPublicAddr(ctx context.Context, addr string) error
	Done() <-chan struct{}
}

// Config is what the command line says.
type Config struct {
	// PublicAddr takes the place of Agones's address, and of its port if it has one.
	PublicAddr string
	// EmptyTimeout is how long an allocated server may have no player. With 0 there is no limit.
	EmptyTimeout time.Duration
	// Emit prints an event.
	Emit func(event.Event)
}

// Agent speaks to Agones for one host.
type Agent struct {
	cfg      Config
	sidecar  *sidecar
	troubles troubles
	known    knownServer
	shutdown sync.Once
}

// New finds the sidecar's port in the environment. It makes no call yet.
func New(cfg Config) (*Agent, error) {
	sidecar, err := newSidecar()
	if err != nil {
		return nil, err
	}
	return &Agent{cfg: cfg, sidecar: sidecar, troubles: troubles{emit: cfg.Emit, addr: sidecar.addr}}, nil
}

// Locate returns the public address to start with. If the sidecar is late, that is the one of the Config, and Serve mends it.
func (a *Agent) Locate(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, locateWithin)
	defer cancel()
	for {
		server, _ := a.fetch(ctx) // Serve tells of any trouble, after the invite
		if addr := server.publicAddr(a.cfg.PublicAddr); addr != "" {
			return addr
		}
		if !sleep(ctx, lookEvery) {
			return a.cfg.PublicAddr
		}
	}
}

// Serve returns when the session has ended. It calls quit once the session has no more need of this server.
func (a *Agent) Serve(session Session, isOwnBot func(player int) bool, quit func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var duties sync.WaitGroup
	start := func(name duty, every time.Duration, work func(context.Context) error) {
		duties.Go(func() { a.repeat(ctx, name, every, work) })
	}
	start(pinging, pingEvery, func(ctx context.Context) error { return a.ping(ctx, session) })
	start(watching, retryAfter, a.watch)
	start(polling, pollEvery, a.poll)
	start(offering, lookEvery, (&offer{agent: a, session: session}).update)
	start(counting, lookEvery, (&headcount{agent: a, session: session}).update)
	duties.Go(func() {
		if reason := a.awaitDisuse(ctx, session, isOwnBot); reason != "" {
			a.notice("%s, so this server shuts down", reason)
			quit()
		}
	})
	<-session.Done()
	cancel()
	duties.Wait()
}

// Shutdown has Agones delete this server. Only the first call does anything.
func (a *Agent) Shutdown() {
	a.shutdown.Do(func() {
		defer a.sidecar.client.CloseIdleConnections()
		ctx, cancel := context.WithTimeout(context.Background(), shutdownWithin)
		defer cancel()
		for {
			err := a.sidecar.call(ctx, http.MethodPost, "/shutdown", empty{}, nil)
			if err == nil {
				return
			}
			if !sleep(ctx, lookEvery) {
				a.cfg.Emit(event.Error{Message: fmt.Sprintf("Agones was not told of the shutdown: %v", err)})
				return
			}
		}
	})
}

// ping keeps silent while the simulation hangs, which is how Agones learns of it.
func (a *Agent) ping(ctx context.Context, session Session) error {
	if session.Status().Hung {
		return errHung
	}
	return a.sidecar.call(ctx, http.MethodPost, "/health", empty{}, nil)
}

// repeat does a duty at once and then at intervals, until the context ends.
func (a *Agent) repeat(ctx context.Context, name duty, every time.Duration, work func(context.Context) error) {
	for {
		began := time.Now()
		err := work(ctx)
		if ctx.Err() != nil {
			return
		}
		a.troubles.note(name, err)
		interval := every
		if err != nil {
			interval = retryAfter
		}
		if !sleep(ctx, interval-time.Since(began)) {
			return
		}
	}
}

func (a *Agent) notice(format string, args ...any) {
	a.cfg.Emit(event.Notice{Message: fmt.Sprintf(format, args...)})
}

// sleep returns false if the context ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return ctx.Err() == nil
	}
}
