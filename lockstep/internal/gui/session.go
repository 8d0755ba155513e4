package gui

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
)

// liveSession starts a window's session, waits for its end and closes it. Any goroutine may ask how far that has come.
type liveSession struct {
	state atomic.Pointer[scene.Live]
	// endsForAll keeps a host from handing over when it closes the session.
	endsForAll atomic.Bool
}

func (l *liveSession) latest() scene.Live {
	stored := l.state.Load()
	if stored == nil {
		return scene.Live{}
	}
	state := *stored
	if state.Session != nil {
		state.Invite = state.Session.Invite() // it changes when a router or a relay answers, and with the host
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
		l.state.Store(&scene.Live{Over: true, Err: err})
		return
	}
	l.state.Store(&scene.Live{Session: session})
	select {
	case <-ctx.Done():
	case <-session.Done():
	}
	if l.endsForAll.Load() {
		_ = session.End() // Close gives the same error, and leaves if this peer has ceased to host
	}
	err = session.Close()
	l.state.Store(&scene.Live{Session: session, Over: true, Err: err})
}
