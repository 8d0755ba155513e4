package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
)

const maxLineBytes = 1 << 20

var errArguments = errors.New("wrong arguments")

type command struct {
	usage, help string
	run         func(c console, args string) error
}

// console reads one command a line.
type console struct {
	*peer
	session *lockstep.Session
}

func commands() []command {
	bare := func(run func(console) error) func(console, string) error {
		return func(c console, args string) error {
			if args != "" {
				return errArguments
			}
			return run(c)
		}
	}
	return []command{
		{"pause", "stop every peer on the same tick", bare(func(c console) error { return c.session.Pause() })},
		{"resume", "go on", bare(func(c console) error { return c.session.Resume() })},
		{"step [N]", "run N more ticks (default 1), then be paused", console.step},
		{"speed X", "run at X times real time, from 0.1 to 64", console.speed},
		{"input ACTION [X Y [DATA]]", "send an input; DATA is the rest of the line", func(c console, args string) error { return c.send(world.Tap, args) }},
		{"hold ACTION", "press, as a key would", func(c console, args string) error { return c.send(world.Press, args) }},
		{"release ACTION", "let go, as a key would", func(c console, args string) error { return c.send(world.Release, args) }},
		{"status", "show the tick, hash, speed and peers", bare(func(c console) error { c.out.emit(c.session.Status()); return nil })},
		{"sql QUERY", "read the world", console.query},
		{"save FILE", "write the session to a new file, for --resume", console.save},
		{"kick NAME", "put a peer out for good (host only)", console.kick},
		{"corrupt SQL", "change this peer's world alone (needs --debug)", console.corrupt},
		{"help", "list these commands", bare(console.help)},
		{"quit", "leave or, on the host, end the session", bare(func(c console) error { c.quit(); return nil })},
	}
}

func (p *peer) console(session *lockstep.Session, input io.Reader) {
	c, lines := console{p, session}, bufio.NewReaderSize(input, maxLineBytes)
	for {
		line, tooLong, err := lines.ReadLine()
		if err != nil || p.ctx.Err() != nil {
			return // the end of the input does not end the session
		}
		p.commanding.Lock()
		if err = fmt.Errorf("a line may have at most %d bytes", maxLineBytes); !tooLong {
			err = c.do(strings.TrimPrefix(string(line), "\ufeff"))
		}
		if err != nil {
			p.out.emit(event.Error{Message: err.Error()})
		}
		p.commanding.Unlock()
		for tooLong {
			_, tooLong, _ = lines.ReadLine()
		}
	}
}

// nextWord splits off one word and the space after it.
func nextWord(text string) (word, rest string) {
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		return text[:i], strings.TrimLeftFunc(text[i:], unicode.IsSpace)
	}
	return text, ""
}

func (c console) do(line string) error {
	word, args := nextWord(line)
	if word == "" {
		return nil
	}
	for _, known := range commands() {
		if name, _ := nextWord(known.usage); strings.EqualFold(name, word) {
			err := known.run(c, args)
			if errors.Is(err, errArguments) {
				return fmt.Errorf("cannot read %.80q: write %s", line, known.usage)
			}
			return err
		}
	}
	return fmt.Errorf("unknown command %.40q: \"help\" lists them", word)
}

func (c console) step(args string) error {
	ticks, err := strconv.ParseInt(strings.TrimSpace(args), 10, 64)
	if args == "" {
		ticks = 1
	} else if err != nil {
		return errArguments
	}
	return c.session.Step(ticks)
}

func (c console) speed(args string) error {
	speed, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(args), "x"), 64)
	if err != nil {
		return errArguments
	}
	return c.session.SetSpeed(speed)
}

func (c console) send(kind world.InputKind, args string) error {
	in := world.Input{Kind: kind}
	if in.Action, args = nextWord(args); in.Action == "" {
		return errArguments
	}
	if in.NoX, in.NoY = args == "", args == ""; args != "" {
		for _, coordinate := range []*float64{&in.X, &in.Y} {
			var word string
			var err error
			word, args = nextWord(args)
			if *coordinate, err = strconv.ParseFloat(word, 64); err != nil {
				return errArguments
			}
		}
	}
	in.Data = args
	err := c.session.Send(in)
	if then, bound := c.session.Game().AfterRelease(in); bound && err == nil {
		err = c.session.Send(then)
	}
	if errors.Is(err, world.ErrLimit) {
		c.out.emit(event.Rejected{Action: in.Action, Message: err.Error()})
		return nil
	}
	return err
}

func (c console) query(sql string) error {
	if sql == "" {
		return errArguments
	}
	var result rows
	err := c.session.View(c.ctx, func(v *world.View) (err error) {
		result, err = ask(v, sql)
		return err
	})
	if err == nil {
		c.out.emit(result)
	}
	return err
}

func (c console) save(path string) error {
	if path = strings.Trim(strings.TrimSpace(path), `"`); path == "" {
		return errArguments
	}
	tick, err := c.session.Save(context.WithoutCancel(c.ctx), path)
	if err == nil {
		c.out.emit(saved{tick, path})
	}
	return err
}

func (c console) kick(name string) error {
	if name == "" {
		return errArguments
	}
	return c.session.Kick(c.ctx, strings.TrimSpace(name))
}

func (c console) corrupt(sql string) error {
	if !c.flags.Debug {
		return errors.New("corrupt needs --debug")
	}
	if sql == "" {
		return errArguments
	}
	err := c.session.Corrupt(c.ctx, sql)
	if err == nil {
		c.out.emit(event.Notice{Message: "changed this peer's world alone; the next tick will show it"})
	}
	return err
}

func (c console) help() error {
	var table [][]string
	for _, known := range commands() {
		table = append(table, []string{known.usage, known.help})
	}
	c.out.aside(align(table))
	return nil
}
