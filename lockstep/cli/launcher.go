package cli

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"sync/atomic"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/command"
	"github.com/tickbase/tickbase/lockstep/internal/lan"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
	"github.com/tickbase/tickbase/lockstep/internal/replay"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// thisMachine is where a game for its host alone listens, since bots join over QUIC.
const thisMachine = "127.0.0.1:0"

// launcher is the client's [menu.Launcher].
type launcher struct {
	in    *command.Invocation
	flags clientFlags
	// base has what the flags set for every session.
	base         lockstep.Options
	replayLimits world.Limits
	// These are empty for a user without a config folder.
	settingsFile, saves string
	// shown are the settings as the window last had them.
	shown menu.Settings

	// These two last from Start to Stop.
	peer atomic.Pointer[command.Peer]
	key  heldKey
}

func (l *launcher) Start(ctx context.Context, plan menu.Plan, onEvent func(event.Event)) (*lockstep.Session, error) {
	peer, err := l.prepare(plan, onEvent)
	if err != nil {
		return nil, err
	}
	l.peer.Store(peer)
	return peer.Start(ctx, onEvent)
}

// prepare is the one place where a plan becomes a session's options.
func (l *launcher) prepare(plan menu.Plan, onEvent func(event.Event)) (*command.Peer, error) {
	opts, flags := l.base, l.flags.PeerFlags
	flags.Game = "" // a host or a save names its own
	saved := seatsIn(plan.Load)
	opts.Name = plan.Name
	opts.Autosave = l.saves // a client saves too, once it comes to host
	opts.AwaitTakeover = true
	if opts.KeyFile == "" {
		var err error
		l.key, err = holdKey(plan.Name, saved)
		if err != nil {
			onEvent(event.Notice{Message: fmt.Sprintf("you will not get this seat back later: %v", err)})
		}
		opts.KeyFile = l.key.file
	}
	if plan.Invite != "" {
		opts.CacheDir = cacheFolder(l.in, l.flags.Cache)
		return l.in.JoiningPeer(flags, plan.Invite, opts)
	}
	if plan.Load == "" {
		flags.Game = plan.Game
	}
	opts.RelaySecret = plan.RelaySecret
	opts.OpenToLAN = plan.Audience == menu.Network
	return l.in.HostingPeer(flags, l.hostFlags(plan, saved), opts)
}

// hostFlags takes the seats of the save that the plan loads, if it does.
func (l *launcher) hostFlags(plan menu.Plan, saved []proto.Seat) command.HostFlags {
	hosting := l.flags.Hosting
	hosting.Resume, hosting.Bots = plan.Load, plan.Bots
	switch {
	case plan.Load != "":
		hosting.Seed, hosting.Bots = nil, countBots(saved)
	case plan.Audience == menu.OnlyMe: // nobody else will come, however many the game would wait for
		players := plan.Bots
		if !l.flags.Spectate {
			players++
		}
		hosting.Wait = &players
	}
	hosting.Succession = plan.Audience != menu.OnlyMe
	setAudience(&hosting, plan.Settings)
	return hosting
}

// setAudience turns on no way to reach the host that the user has not chosen.
func setAudience(hosting *command.HostFlags, s menu.Settings) {
	hosting.Relay, hosting.MapPort = "", false
	if s.Audience == menu.OnlyMe {
		hosting.Listen = thisMachine
		return
	}
	if hosting.Listen == "" {
		hosting.Listen = freeAddress(cmp.Or(s.Listen, ":"+transport.DefaultPort))
	}
	hosting.LAN = s.Audience == menu.Network
	hosting.MapPort = s.MapPort
	if s.UseRelay {
		hosting.Relay = s.Relay
	}
}

// freeAddress gives up the port of an address that cannot be had, for any other.
func freeAddress(addr string) string {
	conn, err := net.ListenPacket("udp", addr)
	if err == nil {
		_ = conn.Close()
		return addr
	}
	host, _, err := net.SplitHostPort(addr)
	if err != nil {
		return addr // for the host to refuse
	}
	return net.JoinHostPort(host, "0")
}

func (l *launcher) Stop(err error) {
	if peer := l.peer.Swap(nil); peer != nil {
		peer.Leave(err)
	} else {
		l.in.Out.EndSession(err)
	}
	l.key.release()
	l.key = heldKey{}
}

func (l *launcher) IsOwnBot(player int) bool {
	peer := l.peer.Load()
	return peer != nil && peer.IsOwnBot(player)
}

func (l *launcher) OpenReplay(ctx context.Context, path string) (*replay.Replay, error) {
	games, err := l.in.ReplayGames("")
	if err != nil {
		return nil, err
	}
	return replay.Open(ctx, path, games, l.replayLimits)
}

func (l *launcher) Browse(ctx context.Context, onChange func([]event.Found)) error {
	return lan.Browse(ctx, onChange)
}
