package command

import (
	"context"

	"github.com/tickbase/tickbase/lockstep/internal/command/shell"
)

// UntilSignal ends when the process is told to, or on cancel. Once it has been told to, no reader of the output can hold it up.
func (in *Invocation) UntilSignal() (context.Context, context.CancelFunc) {
	signalled := shell.UntilSignal()
	context.AfterFunc(signalled, in.Out.Hurry)
	return context.WithCancel(signalled)
}
