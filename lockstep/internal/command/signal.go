package command

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// UntilSignal ends on the first SIGINT or SIGTERM. A second one kills the process.
func UntilSignal() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
