package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/netcheck"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
	"github.com/tickbase/tickbase/proto"
)

// maxInputRate stays well within what a host lets one player send.
const maxInputRate = 100

type loadCommand struct {
	Invite    string  `arg:"" help:"The invite of a running host."`
	Peers     int     `placeholder:"N" default:"16" help:"The number of bots (default 16)."`
	Ticks     *int64  `placeholder:"N" help:"Play this many ticks once all have joined (default: a minute of play)."`
	InputRate float64 `placeholder:"X" default:"1" help:"Extra inputs that each bot sends in a second of play (default 1)."`
}

func (f *loadCommand) run(c *checking) error {
	if hasGame(c.games.all(), f.Invite) || filepath.Ext(f.Invite) == ".sql" && !strings.Contains(f.Invite, "://") {
		return fmt.Errorf("%s is a game, and load takes an invite: host that game first", f.Invite)
	}
	_, badInvite := transport.ParseInvite(f.Invite)
	err := cmp.Or(
		badInvite,
		Within("--peers", &f.Peers, 1, proto.MaxPlayers),
		Within("--ticks", f.Ticks, 1, 1e15),
		Within("--input-rate", &f.InputRate, 0, maxInputRate),
	)
	if err != nil {
		return err
	}
	ctx, stop := c.UntilSignal()
	defer stop()
	report, err := netcheck.Load{
		Invite: f.Invite, Peers: f.Peers, Ticks: valueOr(f.Ticks, 0), Inputs: f.InputRate,
		Options: func() lockstep.Options { return lockstep.Options{Games: c.games.all(), Limits: c.limits} },
		Stage:   c.progress.start,
		Notice: func(text string) {
			c.progress.clear()
			c.Out.Emit(event.Notice{Message: text})
		},
	}.Run(ctx)
	switch {
	case report == nil && (err == nil || errors.Is(err, context.Canceled)):
		return errors.New("the load ended before any play was measured")
	case report == nil:
		return err
	}
	verdict := c.conclude(*report, report.OK, nil)
	return cmp.Or(err, verdict) // a peer's own failure says more, and has its own exit status
}
