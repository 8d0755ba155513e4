package gui

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
)

// liveSession starts a window's session, waits for its end and closes it. Any goroutine may ask how far that has come.
type liveSession struct {
	state atomic.Pointer[sessionState]
	// endsForAll keeps a host from handing over when it closes the session.
	endsForAll atomic.Bool
}

type sessionState struct {
	// session is nil until it has started.
	session *lockstep.Session
	invite  string
	// over is set once it has ended or failed to start. If that was a failure, err says why.
	over bool
	err  error
}

func (l *liveSession) latest() sessionState {
	stored := l.state.Load()
	if stored == nil {
		return sessionState{}
	}
	state := *stored
	if state.session != nil {
		state.invite = state.session.Invite() // it changes when a router or a relay answers, and with the host
	}
	return state
}

// run returns when the session or the context has ended.
func (l *liveSession) run(ctx context.Context, start Start, onEvent func(event.Event)) {
	session, err := start(ctx, onEvent)
	if err != nil {
		if ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx))) {
			err = nil // the start was only cancelled
		}
		l.state.Store(&sessionState{over: true, err: err})
		return
	}
	l.state.Store(&sessionState{session: session})
	select {
	case <-ctx.Done():
	case <-session.Done():
	}
	if l.endsForAll.Load() {
		_ = session.End() // Close gives the same error, and leaves if this peer has ceased to host
	}
	err = session.Close()
	l.state.Store(&sessionState{session: session, over: true, err: err})
}
