package cli

// What the menu opens with.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tickbase/tickbase/lockstep/internal/command"
	"github.com/tickbase/tickbase/lockstep/internal/gui"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
	"github.com/tickbase/tickbase/lockstep/window"
	"github.com/tickbase/tickbase/world"
)

func showMenu(in *command.Invocation, flags clientFlags, windowOptions window.Options) error {
	if err := flags.checkForMenu(); err != nil {
		return err
	}
	opts, err := flags.peerOptions()
	if err != nil {
		return err
	}
	games, err := menuGames(in, flags.Game)
	if err != nil {
		return err
	}
	l := &launcher{in: in, flags: flags, base: opts, replayLimits: cmp.Or(opts.Limits, windowOptions.ReplayLimits)}
	setup := menu.Setup{Launcher: l, Games: games}
	setup.Settings, setup.Problem = l.recall()
	l.saves, _ = menu.SavesFolder() // the settings have had the same problem
	setup.Saves = l.saves

	in.Out.Quiet = true
	ctx, stop := in.BeginSeries()
	defer stop()
	err = gui.Menu(ctx, setup, gui.Options(windowOptions))
	if errors.Is(err, window.ErrNoDisplay) {
		const advice = `the menu needs a window: without one, host with the command "host", or join with "client INVITE --headless"`
		return fmt.Errorf("%w; %s", err, advice)
	}
	return err
}

// checkForMenu refuses what suits only one session, or what the menu asks for itself.
func (f clientFlags) checkForMenu() error {
	const (
		needsWindow = "the menu needs a window"
		oneSession  = "it suits one session, and the menu can start many"
		whoMayJoin  = "choose there who may join"
	)
	for _, refusal := range []struct {
		given     bool
		what, why string
	}{
		{given: f.Invite != "", what: "an invite", why: "paste it there"},
		{given: f.Headless, what: "--headless", why: needsWindow},
		{given: f.OrHeadless, what: "--or-headless", why: needsWindow},
		{given: f.List, what: "--list", why: "look for sessions there"},
		{given: f.Replay != "", what: "--replay", why: "pick a replay there"},
		{given: f.As != nil, what: "--as", why: "it is for --replay"},
		{given: f.Record != "", what: "--record", why: oneSession},
		{given: f.Hosting.State != nil, what: "--state", why: oneSession},
		{given: f.Hosting.Reload, what: "--reload", why: oneSession},
		{given: f.Hosting.Resume != "", what: "--resume", why: "pick a save there"},
		{given: f.Hosting.At != nil, what: "--at", why: "it is for --resume"},
		{given: f.Hosting.Open, what: "--open", why: whoMayJoin},
		{given: f.Hosting.LAN, what: "--lan", why: whoMayJoin},
	} {
		if refusal.given {
			return fmt.Errorf("%s does not go with --menu: %s", refusal.what, refusal.why)
		}
	}
	return f.Hosting.Check()
}

// menuGames has the file of a --game flag first. Of a built-in game's versions it has the first alone.
func menuGames(in *command.Invocation, named string) (games []menu.Game, err error) {
	fromFile, builtIn, err := in.HostableGames(named)
	if err != nil {
		return nil, err
	}
	if fromFile != nil {
		games = append(games, menuGame(named, *fromFile))
	}
	for _, game := range builtIn {
		if !slices.ContainsFunc(games, func(listed menu.Game) bool { return listed.ID == game.Name }) {
			games = append(games, menuGame(game.Name, game))
		}
	}
	return games, nil
}

func menuGame(id string, game world.Game) menu.Game {
	listed := menu.Game{ID: id, Name: game.Name, MinPlayers: game.MinPlayers, MaxPlayers: game.MaxPlayers}
	if len(game.Bots) > 0 {
		listed.MaxBots = command.MaxBots
	}
	if game.MaxPlayers > 0 {
		listed.MaxBots = min(listed.MaxBots, game.MaxPlayers-1)
	}
	return listed
}
