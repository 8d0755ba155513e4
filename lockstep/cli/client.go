package cli

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/command"
	"github.com/tickbase/tickbase/lockstep/internal/filename"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
	"github.com/tickbase/tickbase/lockstep/window"
)

const clientHelp = `Join a session in a window. Without an invite, host one and play in it.
Type "help" for the console's commands.

Examples:

  client --menu                     host, join and load with the mouse
  client INVITE --name ada          join; the same name gets the seat back after a restart
  client INVITE --headless --bot    let the game's bot play, with no window
  client INVITE --spectate          watch
  client --list                     list the sessions on the local network
  client --game ants.sql --bots 2   host your own game and play it against two bots
  client --succession --name ada    host a game that goes on when you leave
  client --state DIR                go on from where a hosting window said that it saves
  client --replay night.tick        watch a recording

` + command.ExitStatusHelp

// fallbackWatch is how often a client that found no display shows that the game is alive.
const fallbackWatch = 2 * time.Second

type clientFlags struct {
	Invite      string         `arg:"" optional:"" help:"tickbase://HOST:PORT/TOKEN, or the address of an open host."`
	Menu        bool           `help:"Open the menu. Other flags apply to the sessions that it starts."`
	Name        string         `placeholder:"NAME" help:"What others call you."`
	Headless    bool           `help:"Open no window."`
	OrHeadless  bool           `help:"With no display, let the bot play in the terminal instead of failing."`
	Bot         bool           `xor:"seat" help:"Let the game's bot play."`
	Spectate    bool           `xor:"seat" help:"Watch without a seat."`
	Mute        bool           `help:"Start with the sound off."`
	NoPredict   bool           `help:"Draw only ticks that have really run, even if the game says @predict."`
	List        bool           `help:"List the sessions on the local network, and end."`
	Replay      string         `placeholder:"FILE" help:"Show a recording."`
	As          *int           `placeholder:"PLAYER" help:"With --replay, draw for the player of that number."`
	HostTimeout *time.Duration `placeholder:"D" help:"Give up on a lost host after this long (default 1m)."`
	Cache       *string        `placeholder:"DIR" help:"Keep the assets from hosts here, or nowhere if empty (default: in your cache folder)."`
	command.PeerFlags
	command.CommonFlags
	Hosting command.HostFlags `embed:"" group:"Without an invite"`
}

// hostingGroup is that in the tag of clientFlags.Hosting.
const hostingGroup = "Without an invite"

// refuseHosting names a flag for hosting, if one was given beside something that does not host.
func refuseHosting(in *command.Invocation, beside string) error {
	if flag := in.GivenIn(hostingGroup); flag != "" {
		return fmt.Errorf("%s is for hosting: leave out either it or %s", flag, beside)
	}
	return nil
}

func clientCommand(a App) command.Command {
	windowOptions := a.Window
	var flags clientFlags
	usage := command.Usage{Name: "client", Summary: "Play in a window: join an invite, or host.", Help: clientHelp, BeforeGame: "--game"}
	return command.Command{Usage: usage, Flags: &flags, Work: func(in *command.Invocation) error {
		if err := in.RefuseGameFile(flags.Invite); err != nil {
			return err
		}
		windowOptions.Mute = windowOptions.Mute || flags.Mute
		if flags.Menu || a.Menu && len(os.Args) == 1 {
			return showMenu(in, flags, windowOptions)
		}
		if flags.List {
			return listSessions(in, flags)
		}
		if flags.Replay != "" {
			return showRecording(in, flags, windowOptions)
		}
		if flags.As != nil {
			return errors.New("--as is for a recording: add --replay FILE")
		}
		return play(in, flags, windowOptions)
	}}
}

func play(in *command.Invocation, flags clientFlags, windowOptions window.Options) error {
	in.Out.Quiet = flags.Bot || !flags.Headless
	peer, err := newPeer(in, flags)
	if err != nil {
		return err
	}
	if flags.Headless {
		return peer.RunInTerminal()
	}
	peer.Options.AwaitTakeover = true
	if flags.Hosting.State == nil { // a client saves too, once it comes to host
		peer.Options.Autosave, err = menu.SavesFolder()
		if err != nil && flags.Invite == "" {
			in.Out.Emit(event.Notice{Message: fmt.Sprintf("the session is not saved, unless you use --state: %v", err)})
		}
	}
	err = window.Play(peer.Context(), peer.Start, windowOptions)
	if !errors.Is(err, window.ErrNoDisplay) {
		peer.Stop()
		return err
	}
	if !flags.OrHeadless {
		return fmt.Errorf("%w; use --headless to play without a window", err)
	}
	const notice = `, so this plays in the terminal, with a bot in your seat; type "help", or Ctrl-C to end`
	in.Out.Emit(event.Notice{Message: err.Error() + notice})
	peer.Options.Bot = !flags.Spectate
	peer.Options.Autosave = "" // a bot's game should push out nobody's save
	peer.Options.AwaitTakeover = false
	peer.Watch = fallbackWatch
	return peer.RunInTerminal()
}

// cacheFolder is that of --cache, or else the user's.
func cacheFolder(in *command.Invocation, named *string) string {
	if named != nil {
		return *named
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		in.Out.Emit(event.Notice{Message: fmt.Sprintf("assets are not cached, unless you use --cache: %v", err)})
		return ""
	}
	return filename.Join(dir, "tickbase/assets")
}

// peerOptions checks the flags that any session has, and returns the options that they set.
func (f clientFlags) peerOptions() (lockstep.Options, error) {
	opts, err := f.Options()
	opts.Name = f.Name
	opts.Bot = f.Bot
	opts.Spectate = f.Spectate
	opts.NoPredict = f.NoPredict
	if f.HostTimeout != nil {
		opts.HostTimeout = *f.HostTimeout
	}
	return opts, errors.Join(err, command.Within("--host-timeout", f.HostTimeout, time.Second, 24*time.Hour))
}

// newPeer prepares to join the invite or, without one, to host.
func newPeer(in *command.Invocation, flags clientFlags) (*command.Peer, error) {
	opts, err := flags.peerOptions()
	if err != nil {
		return nil, err
	}
	if opts.KeyFile == "" && flags.Name != "" {
		opts.KeyFile, err = keyFor(flags.Name)
		if err != nil {
			in.Out.Emit(event.Notice{Message: fmt.Sprintf("a restart will not get this seat back, unless you use --key: %v", err)})
		}
	}
	if flags.Invite == "" {
		return in.HostingPeer(flags.PeerFlags, flags.Hosting, opts)
	}
	if err := refuseHosting(in, "the invite"); err != nil {
		return nil, err
	}
	opts.CacheDir = cacheFolder(in, flags.Cache)
	return in.JoiningPeer(flags.PeerFlags, flags.Invite, opts)
}
