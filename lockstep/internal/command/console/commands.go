package console

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/command/printer"
	"github.com/tickbase/tickbase/world"
)

// errArguments is answered with the command's usage.
var errArguments = errors.New("wrong arguments")

// handler does a command. Its args are the rest of the line.
type handler func(ctx context.Context, args string) error

type command struct {
	// usage starts with the command's name.
	usage, help string
	run         handler
}

func (c *Console) commands() []command {
	return []command{
		{usage: "pause", help: "stop every peer on the same tick", run: withoutArguments(c.Session.Pause)},
		{usage: "resume", help: "go on", run: withoutArguments(c.Session.Resume)},
		{usage: "step [N]", help: "run N more ticks (default 1), then be paused", run: c.step},
		{usage: "speed X", help: "run at X times real time, from 0.1 to 64", run: c.speed},
		{usage: "input ACTION [X Y [DATA]]", help: "send an input; DATA is the rest of the line", run: c.sender(world.Tap)},
		{usage: "hold ACTION", help: "press, as a key would", run: c.sender(world.Press)},
		{usage: "release ACTION", help: "let go, as a key would", run: c.sender(world.Release)},
		{usage: "status", help: "show the tick, hash, speed and peers", run: withoutArguments(c.status)},
		{usage: "sql QUERY", help: "read the world", run: c.query},
		{usage: "save FILE", help: "write the session to a new file, for --resume", run: c.save},
		{usage: "reload [FILE]", help: "put the session under the game's file as it is now (host only)", run: c.reload},
		{usage: "kick NAME", help: "put a peer out, and keep it out (host only)", run: c.kick},
		{usage: "unkick NAME", help: "let it in again (host only)", run: c.unkick},
		{usage: "seat NAME PLAYER", help: "give a peer the seat of the player of that number, who has left (host only)", run: c.seat},
		{usage: "handover [NAME]", help: "make that player the host, or the one with the best links (host only)", run: c.handover},
		{usage: "takeover", help: "go on as the host, when the host is lost and no majority can choose another", run: c.takeover},
		{usage: "corrupt SQL", help: "change this peer's world alone (needs --debug)", run: c.corrupt},
		{usage: "help", help: "list these commands", run: withoutArguments(c.help)},
		{usage: "quit [all]", help: `leave; a host ends the session, or with --succession hands over; "all" always ends it`, run: c.quit},
	}
}

func withoutArguments(run func() error) handler {
	return func(_ context.Context, args string) error {
		if args != "" {
			return errArguments
		}
		return run()
	}
}

func (c *Console) step(_ context.Context, args string) error {
	if args == "" {
		return c.Session.Step(1)
	}
	ticks, err := strconv.ParseInt(strings.TrimSpace(args), 10, 64)
	if err != nil {
		return errArguments
	}
	return c.Session.Step(ticks)
}

func (c *Console) speed(_ context.Context, args string) error {
	speed, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(args), "x"), 64)
	if err != nil {
		return errArguments
	}
	return c.Session.SetSpeed(speed)
}

func (c *Console) sender(kind world.InputKind) handler {
	return func(_ context.Context, args string) error {
		in, err := parseInput(kind, args)
		if err != nil {
			return err
		}
		return c.send(in)
	}
}

// parseInput reads ACTION [X Y [DATA]].
func parseInput(kind world.InputKind, args string) (world.Input, error) {
	action, args := nextWord(args)
	if action == "" {
		return world.Input{}, errArguments
	}
	if args == "" {
		return world.Input{Kind: kind, Action: action, NoX: true, NoY: true}, nil
	}
	xText, args := nextWord(args)
	yText, data := nextWord(args)
	x, xErr := strconv.ParseFloat(xText, 64)
	y, yErr := strconv.ParseFloat(yText, 64)
	if xErr != nil || yErr != nil {
		return world.Input{}, errArguments
	}
	return world.Input{Kind: kind, Action: action, X: x, Y: y, Data: data}, nil
}

// send follows a release with the action that the game binds to it, as a key would.
func (c *Console) send(in world.Input) error {
	err := c.Session.Send(in)
	if then, bound := c.Session.Game().AfterRelease(in); bound && err == nil {
		err = c.Session.Send(then)
	}
	if errors.Is(err, world.ErrLimit) {
		c.Out.Emit(event.Rejected{Action: in.Action, Message: err.Error()})
		return nil
	}
	return err
}

func (c *Console) status() error {
	c.Out.Emit(c.Session.Status())
	return nil
}

func (c *Console) query(ctx context.Context, sql string) error {
	if sql == "" {
		return errArguments
	}
	var result printer.Rows
	err := c.Session.View(ctx, func(v *world.View) (err error) {
		result, err = printer.Query(v, sql)
		return err
	})
	if err == nil {
		c.Out.Emit(result)
	}
	return err
}

func (c *Console) save(ctx context.Context, path string) error {
	path = unquoted(path)
	if path == "" {
		return errArguments
	}
	tick, err := c.Session.Save(context.WithoutCancel(ctx), path)
	if err == nil {
		c.Out.Emit(printer.Saved{Tick: tick, File: path})
	}
	return err
}

func (c *Console) reload(ctx context.Context, path string) error {
	return c.Reload(ctx, unquoted(path))
}

func unquoted(path string) string { return strings.Trim(strings.TrimSpace(path), `"`) }

func (c *Console) kick(ctx context.Context, name string) error {
	if name == "" {
		return errArguments
	}
	return c.Session.Kick(ctx, strings.TrimSpace(name))
}

func (c *Console) unkick(ctx context.Context, name string) error {
	if name == "" {
		return errArguments
	}
	return c.Session.Unkick(ctx, strings.TrimSpace(name))
}

// seat takes the last word for the player, since a name may have spaces.
func (c *Console) seat(ctx context.Context, args string) error {
	args = strings.TrimSpace(args)
	space := strings.LastIndexAny(args, " \t")
	player, err := strconv.Atoi(args[space+1:])
	if space < 0 || err != nil {
		return errArguments
	}
	return c.Session.Seat(ctx, strings.TrimSpace(args[:space]), player)
}

func (c *Console) corrupt(ctx context.Context, sql string) error {
	if !c.Debug {
		return errors.New("corrupt needs --debug")
	}
	if sql == "" {
		return errArguments
	}
	err := c.Session.Corrupt(ctx, sql)
	if err == nil {
		c.Out.Emit(event.Notice{Message: "changed this peer's world alone; the next tick will show it"})
	}
	return err
}

func (c *Console) help() error {
	var table [][]string
	for _, known := range c.commands() {
		table = append(table, []string{known.usage, known.help})
	}
	c.Out.Table(table)
	return nil
}
