package command

import (
	"context"
	"errors"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/internal/gamelookup"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
	"github.com/tickbase/tickbase/world"
)

// HostingPeer prepares a peer that hosts.
func (in *Invocation) HostingPeer(flags PeerFlags, hosting HostFlags, opts lockstep.Options) (*Peer, error) {
	if err := hosting.Check(); err != nil {
		return nil, err
	}
	opts.Games = in.games.all()
	var game world.Game
	if flags.Game != "" {
		build, err := in.findGame(flags.Game)
		if err != nil {
			return nil, err
		}
		game = build()
	} else if !hosting.bringsGame() {
		if len(opts.Games) == 0 {
			return nil, errors.New("name a game with --game")
		}
		game = opts.Games[0]
	}
	hosting.apply(&opts, game)
	if opts.Relay != "" && opts.RelaySecret == "" {
		return nil, errors.New("--relay needs that relay's secret in " + RelaySecretVariable + ": ask whoever runs it")
	}
	p := in.newPeer(flags, opts)
	p.bots = hosting.Bots
	if game.File == flags.Game { // and so it is not built in
		p.reloader.path = flags.Game
		in.warnOf(game)
	}
	if hosting.Reload && game.Name != "" && gamelookup.Describe(game).Source == "" {
		return nil, replication.ErrGoGame
	}
	if hosting.Reload {
		if err := p.reloader.startWatching(); err != nil {
			return nil, err
		}
	}
	p.open = func(ctx context.Context, opts lockstep.Options) (*lockstep.Session, error) {
		return lockstep.Host(ctx, game, opts)
	}
	return p, nil
}

// JoiningPeer prepares a peer that joins. A bad invite fails here, before any window opens.
func (in *Invocation) JoiningPeer(flags PeerFlags, invite string, opts lockstep.Options) (*Peer, error) {
	if _, err := transport.ParseInvite(invite); err != nil {
		return nil, err
	}
	opts.Games = in.games.all()
	game, err := in.games.named(flags.Game)
	if err != nil {
		return nil, err
	}
	p := in.newPeer(flags, opts)
	if game.File == flags.Game {
		p.reloader.path = flags.Game // in case it comes to host
	}
	p.open = func(ctx context.Context, opts lockstep.Options) (*lockstep.Session, error) {
		return lockstep.Join(ctx, game, invite, opts)
	}
	return p, nil
}
