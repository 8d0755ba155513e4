// Package shell fits a command to the shell that started it: signals, job control, and Windows' console.
package shell

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// UntilSignal ends on the first SIGINT, SIGTERM or hangup. A second SIGINT or SIGTERM kills the process.
func UntilSignal() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	ctx, hangUp := context.WithCancel(ctx)
	onHangup(hangUp)
	return ctx
}
