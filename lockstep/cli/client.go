package cli

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/alecthomas/kong"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
	"github.com/tickbase/tickbase/lockstep/window"
)

const clientHelp = `Join a session in a window. Without an invite, host one and play in it.
Type "help" for the console's commands.

Examples:

  client INVITE --name ada          join; the same name gets the seat back after a restart
  client INVITE --headless --bot    let the game's bot play, with no window
  client INVITE --spectate          watch
  client --game ants.sql --bots 2   host your own game and play it against two bots
  client --replay night.tick        watch a recording

Exit status: 0 fine; 1 not deterministic; 2 bad usage, game or file; 3 refused, unreachable, or the host was lost.`

// fallbackWatch is how often a client that found no display shows that the game is alive.
const fallbackWatch = 2 * time.Second

type clientFlags struct {
	Invite      string         `arg:"" optional:"" help:"tickbase://HOST:PORT/TOKEN, or the address of an open host."`
	Name        string         `placeholder:"NAME" help:"What others call you."`
	Headless    bool           `help:"Open no window."`
	OrHeadless  bool           `help:"With no display, let the bot play in the terminal instead of failing."`
	Bot         bool           `xor:"seat" help:"Let the game's bot play."`
	Spectate    bool           `xor:"seat" help:"Watch without a seat."`
	Replay      string         `placeholder:"FILE" help:"Show a recording."`
	HostTimeout *time.Duration `placeholder:"D" help:"Give up on a lost host after this long (default 1m)."`
	peerFlags
	commonFlags
	Hosting hostFlags `embed:"" group:"Without an invite"`
}

// Client is the client command.
func (a App) Client() {
	var flags clientFlags
	a.run("client", clientHelp, &flags, &flags.commonFlags, func(_ *kong.Context, out *printer) error {
		if isGameFile(flags.Invite) {
			return misplacedGame(out.program, flags.Invite)
		}
		if flags.Replay != "" {
			return a.replay(flags)
		}
		p, err := a.client(flags, out)
		if err != nil {
			return err
		}
		if flags.Headless {
			return p.inTerminal()
		}
		if err = p.inWindow(a.Window); !errors.Is(err, window.ErrNoDisplay) {
			return err
		}
		if !flags.OrHeadless {
			return fmt.Errorf("%w; use --headless to play without a window", err)
		}
		out.emit(event.Notice{Message: `there is no display, so this plays in the terminal, with a bot in your seat; type "help", or Ctrl-C to end`})
		p.opts.Bot, p.flags.Watch, out.quiet = !flags.Spectate, fallbackWatch, true
		return p.inTerminal()
	})
}

func (a App) client(flags clientFlags, out *printer) (*peer, error) {
	opts, err := flags.options()
	if err = errors.Join(err, within("--host-timeout", flags.HostTimeout, time.Second, 24*time.Hour)); err != nil {
		return nil, err
	}
	opts.Name, opts.Bot, opts.Spectate, opts.HostTimeout = flags.Name, flags.Bot, flags.Spectate, valueOr(flags.HostTimeout, 0)
	out.quiet = flags.Bot || !flags.Headless
	if opts.KeyFile == "" && flags.Name != "" {
		if opts.KeyFile, err = keyFor(flags.Name); err != nil {
			out.emit(event.Notice{Message: fmt.Sprintf("a restart will not get this seat back, unless you use --key: %v", err)})
		}
	}
	if flags.Invite == "" {
		game, opts, err := a.hosting(flags.Game, flags.Hosting, opts)
		return newPeer(out, flags.peerFlags, flags.Hosting.Bots, opts, func(ctx context.Context, opts lockstep.Options) (*lockstep.Session, error) {
			return lockstep.Host(ctx, game, opts)
		}), err
	}
	if flags.Hosting != (hostFlags{}) {
		return nil, errors.New("flags such as --listen, --seed and --speed are for hosting: leave out either them or the invite")
	}
	if _, err := transport.ParseInvite(flags.Invite); err != nil { // before any window opens
		return nil, err
	}
	game, err := a.named(flags.Game)
	opts.Games = a.games()
	return newPeer(out, flags.peerFlags, 0, opts, func(ctx context.Context, opts lockstep.Options) (*lockstep.Session, error) {
		return lockstep.Join(ctx, game, flags.Invite, opts)
	}), err
}

// keyFor makes sure of a name's key in the user's config folder. The file is named by a hash, since a name can be any text.
func keyFor(name string) (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(name))
	path := filepath.Join(dir, "tickbase", "keys", fmt.Sprintf("%x.key", sum[:16]))
	if _, err := transport.LoadIdentity(path); err != nil {
		return "", err
	}
	return path, nil
}

func (a App) replay(flags clientFlags) error {
	if flags.Invite != "" || flags.Headless || flags.Hosting != (hostFlags{}) {
		return errors.New(`--replay opens a window and takes no invite or hosting flags; "check replay" needs no window`)
	}
	games := a.games()
	if game, err := a.named(flags.Game); err != nil {
		return err
	} else if game.Name != "" {
		games = append(games[:0], game)
	}
	ctx, stop := untilSignal()
	defer stop()
	err := window.Replay(ctx, flags.Replay, games, a.Window)
	if errors.Is(err, window.ErrNoDisplay) {
		return fmt.Errorf(`%w; "check replay" and "check sql" need none`, err)
	}
	return err
}
