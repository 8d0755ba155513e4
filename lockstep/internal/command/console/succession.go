package console

// The commands that change who hosts.

import (
	"context"
	"fmt"
	"strings"
)

func (c *Console) handover(ctx context.Context, name string) error {
	return c.Session.Handover(ctx, strings.TrimSpace(name))
}

func (c *Console) takeover(ctx context.Context, args string) error {
	if args != "" {
		return errArguments
	}
	err := c.Session.Takeover(ctx)
	if err != nil && !c.Session.Status().Succession {
		return fmt.Errorf(`%w; if the host is lost, use "save FILE", and host that with --resume`, err)
	}
	return err
}

// quit leaves it to the closing of the session to hand over.
func (c *Console) quit(_ context.Context, args string) error {
	switch strings.ToLower(strings.TrimSpace(args)) {
	case "":
		c.Quit()
		return nil
	case "all":
		return c.quitAll()
	}
	return errArguments
}

func (c *Console) quitAll() error {
	err := c.Session.End()
	select {
	case <-c.Session.Done(): // any error is the session's, which the last lines tell
		c.Quit()
		return nil
	default:
		return fmt.Errorf(`the session goes on: %w; "quit" leaves it`, err)
	}
}
