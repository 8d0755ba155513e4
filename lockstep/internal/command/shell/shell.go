// Package shell fits a command to the shell that started it: signals, job control, and Windows' console.
package shell

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// repeatWithin is how soon a second signal is only the first again: "timeout" sends one to its child and one to the group.
const repeatWithin = 250 * time.Millisecond

// UntilSignal ends on the first SIGINT, SIGTERM or hangup. A later SIGINT or SIGTERM kills the process.
func UntilSignal() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() { time.AfterFunc(repeatWithin, stop) })
	ctx, hangUp := context.WithCancel(ctx)
	onHangup(hangUp)
	return ctx
}
