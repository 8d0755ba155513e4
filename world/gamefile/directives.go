package gamefile

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/world"
)

type directive struct {
	usage        string
	once         bool
	opensSection bool
	apply        func(p *parser, args []string) error
}

var errUsage = errors.New("usage")

var directives = []directive{
	{usage: "@game NAME", once: true, apply: (*parser).name},
	{usage: "@hz N", once: true, apply: (*parser).hz},
	{usage: "@size W H", once: true, apply: (*parser).size},
	{usage: "@players MIN MAX", once: true, apply: (*parser).players},
	{usage: "@bind KEY ACTION [RELEASE]", apply: (*parser).bind},
	{usage: "@pointer", apply: (*parser).pointer},
	{usage: "@setup", opensSection: true, apply: (*parser).openSetup},
	{usage: "@system NAME [every N]", opensSection: true, apply: (*parser).openSystem},
	{usage: "@on ACTION", opensSection: true, apply: (*parser).openOn},
	{usage: "@draw", opensSection: true, apply: (*parser).openDraw},
	{usage: "@bot [every N]", opensSection: true, apply: (*parser).openBot},
}

func (d directive) word() string { return strings.Fields(d.usage)[0] }

func lookUp(word string) (directive, error) {
	var known []string
	for _, d := range directives {
		if strings.EqualFold(d.word(), "@"+word) {
			return d, nil
		}
		known = append(known, d.word())
	}
	return directive{}, fmt.Errorf("unknown directive %.40q: use one of %s", "@"+word, strings.Join(known, " "))
}

func (p *parser) apply(d directive, words []string) error {
	err := d.apply(p, words[1:])
	if errors.Is(err, errUsage) {
		return fmt.Errorf("cannot read %.80q: write \"-- %s\"", "@"+strings.Join(words, " "), d.usage)
	}
	if err == nil && d.once {
		err = cmp.Or(p.onlyOnce(d.word()), check(p.game))
	}
	return err
}

// check validates part of a game on the line that set it.
func check(part world.Game) error {
	if fault, ok := errors.AsType[*world.Error](part.Validate()); ok {
		return fault.Err
	}
	return nil
}

func (p *parser) onlyOnce(what string) error {
	if first, repeated := p.firstAt[what]; repeated {
		return fmt.Errorf("%s is repeated: the first is on line %d", what, first)
	}
	p.firstAt[what] = p.line
	return nil
}

func noArguments(args []string) error {
	if len(args) > 0 {
		return errUsage
	}
	return nil
}

// numbers reads one whole number, of least or more, into each variable.
func numbers(args []string, least int, into ...*int) error {
	if len(args) != len(into) {
		return errUsage
	}
	for i, arg := range args {
		n, err := strconv.Atoi(arg)
		if err != nil {
			return errUsage
		}
		if n < least {
			return fmt.Errorf("%d is out of range: use %d or more", n, least)
		}
		*into[i] = n
	}
	return nil
}

// interval reads an optional "every N".
func interval(args []string) (int, error) {
	every := 1
	if len(args) == 0 {
		return every, nil
	}
	if !strings.EqualFold(args[0], "every") {
		return 0, errUsage
	}
	if err := numbers(args[1:], 1, &every); err != nil {
		return 0, err
	}
	_, err := clock.Spread(every)
	return every, err
}

func (p *parser) name(args []string) error {
	if len(args) == 0 {
		return errUsage
	}
	p.game.Name = strings.Join(args, " ")
	return nil
}

func (p *parser) hz(args []string) error { return numbers(args, 1, &p.game.Hz) }

func (p *parser) size(args []string) error { return numbers(args, 1, &p.game.Width, &p.game.Height) }

func (p *parser) pointer(args []string) error {
	p.game.Pointer = true
	return noArguments(args)
}

func (p *parser) players(args []string) error {
	if err := numbers(args, 0, &p.game.MinPlayers, &p.game.MaxPlayers); err != nil {
		return err
	}
	if p.game.MaxPlayers == 0 {
		return errors.New("a game needs room for at least 1 player")
	}
	return nil
}

func (p *parser) bind(args []string) error {
	if len(args) != 2 && len(args) != 3 {
		return errUsage
	}
	args = append(args, "")
	binding := world.Binding{Key: args[0], Action: args[1], Release: args[2]}
	p.game.Bindings = append(p.game.Bindings, binding)
	return check(world.Game{Name: p.game.Name, Bindings: []world.Binding{binding}})
}

func (p *parser) openSetup(args []string) error {
	p.finish = func(sql string) { p.setup.WriteString(sql) }
	return noArguments(args)
}

func (p *parser) openSystem(args []string) error {
	if len(args) == 0 {
		return errUsage
	}
	every, err := interval(args[1:])
	if err != nil {
		return err
	}
	p.finish = func(sql string) { p.game.Systems = append(p.game.Systems, world.SQL(args[0], sql).Every(every)) }
	return p.onlyOnce(fmt.Sprintf("system %q", args[0]))
}

func (p *parser) openOn(args []string) error {
	if len(args) != 1 {
		return errUsage
	}
	p.finish = func(sql string) { p.game.Systems = append(p.game.Systems, world.On(args[0], sql)) }
	return p.onlyOnce("@on " + args[0])
}

func (p *parser) openDraw(args []string) error {
	p.finish = func(sql string) { p.game.Draw = append(p.game.Draw, world.DrawSQL(sql)) }
	return noArguments(args)
}

func (p *parser) openBot(args []string) error {
	every, err := interval(args)
	p.finish = func(sql string) { p.game.Bots = append(p.game.Bots, world.BotSQL(sql).Every(every)) }
	return err
}
