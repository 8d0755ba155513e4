package window

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
)

// visit is the life of a window's session, from before it starts until after it ends.
type visit struct {
	stage atomic.Pointer[visitStage]
}

type visitStage struct {
	// session is nil until start has returned one.
	session *lockstep.Session
	over    bool
	err     error
}

func (v *visit) latest() visitStage {
	if stage := v.stage.Load(); stage != nil {
		return *stage
	}
	return visitStage{}
}

func (v *visit) run(ctx context.Context, start Start, onEvent func(event.Event)) {
	session, err := start(ctx, onEvent)
	if err != nil {
		if ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx))) {
			err = nil
		}
		v.stage.Store(&visitStage{over: true, err: err})
		return
	}
	v.stage.Store(&visitStage{session: session})
	select {
	case <-ctx.Done():
	case <-session.Done():
	}
	v.stage.Store(&visitStage{session: session, over: true, err: session.Close()})
}
