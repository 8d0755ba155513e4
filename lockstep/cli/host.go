package cli

import (
	"context"

	"github.com/alecthomas/kong"

	"github.com/tickbase/tickbase/lockstep"
)

const hostHelp = `Host a session, with no window and no seat, and print an invite for it.
Type "help" for the console's commands.

Examples:

  host                                      the default game, on port 7777
  host --game ants.sql --wait 2             your own game; start when two have joined
  host --key host.key --record night.tick   an invite that outlives a restart, and a recording
  host --key host.key --resume night.tick   go on from there
  host --wait 0 --speed 64 --ticks 6000     run alone, and print the last hash

Exit status: 0 fine; 1 not deterministic; 2 bad usage, game or file; 3 refused, unreachable, or the host was lost.`

// Host is the host command.
func (a App) Host() {
	var flags struct {
		peerFlags
		hostFlags
		commonFlags
	}
	a.run("host", hostHelp, &flags, &flags.commonFlags, func(_ *kong.Context, out *printer) error {
		opts, err := flags.options()
		if err != nil {
			return err
		}
		opts.Spectate = true
		game, opts, err := a.hosting(flags.Game, flags.hostFlags, opts)
		if err != nil {
			return err
		}
		p := newPeer(out, flags.peerFlags, flags.Bots, opts, func(ctx context.Context, opts lockstep.Options) (*lockstep.Session, error) {
			return lockstep.Host(ctx, game, opts)
		})
		return p.inTerminal()
	})
}
