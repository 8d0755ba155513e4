package command

import (
	"context"
	"sync/atomic"

	"github.com/tickbase/tickbase/lockstep/internal/command/console"
	"github.com/tickbase/tickbase/lockstep/internal/command/shell"
)

// series is a command's sessions, when it has one after another. They share what a process has only one of:
// its signals, its standard input and its last line of output.
type series struct {
	ctx  context.Context
	quit context.CancelFunc
	// console is nil between sessions.
	console atomic.Pointer[console.Console]
}

// BeginSeries lets the peers that are prepared from now on run one after another. Each must be ended with [Peer.Leave].
// The context ends on a signal, or on the console's quit.
func (in *Invocation) BeginSeries() (context.Context, context.CancelFunc) {
	s := &series{}
	s.ctx, s.quit = in.UntilSignal()
	in.series = s
	go console.RunInTurn(s.ctx, shell.Input(), in.Out, s.console.Load, s.quit) // never waited for, as a peer's own is not
	return s.ctx, s.quit
}

// Leave is Stop for a peer of a series. It takes the session's error, and prints that with the session's last lines.
func (p *Peer) Leave(err error) {
	if commands := p.series.console.Swap(nil); commands != nil {
		commands.WhenIdle(func() {})
	}
	p.Stop()
	p.out.EndSession(adviseOnLimits(err))
}
