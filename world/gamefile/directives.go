package gamefile

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tickbase/tickbase/world"
)

type directive struct {
	usage string
	kind  directiveKind
	once  bool
	apply func(p *parser, said saying) error
}

type directiveKind int

const (
	// setting leaves the open section as it is, unless that is a test's.
	setting directiveKind = iota
	// section ends the open section, and may open one.
	section
	// step is a section that belongs to a test.
	step
)

var errUsage = errors.New("usage")

var directives = []directive{
	{usage: "@game NAME", once: true, apply: (*parser).name},
	{usage: "@version N", once: true, apply: (*parser).version},
	{usage: "@hz N", once: true, apply: (*parser).hz},
	{usage: "@size W H", once: true, apply: (*parser).size},
	{usage: "@players MIN MAX", once: true, apply: (*parser).players},
	{usage: "@map W H", once: true, apply: (*parser).mapSize},
	{usage: "@control anyone|host|slowest", once: true, apply: (*parser).control},
	{usage: "@hide bars|inspector|clock…", apply: (*parser).hide},
	{usage: `@bind KEY ACTION [RELEASE] ["LABEL"]`, apply: (*parser).bind},
	{usage: `@text KEY ACTION ["LABEL"]`, apply: (*parser).textField},
	{usage: "@pointer", apply: (*parser).pointer},
	{usage: "@predict", apply: (*parser).predict},
	{usage: "@image NAME FILE [W H]", apply: (*parser).image},
	{usage: "@sound NAME FILE", apply: (*parser).sound},
	{usage: "@font FILE", apply: (*parser).font},
	{usage: "@include FILE", kind: section, apply: (*parser).include},
	{usage: "@line N [FILE]", kind: section, apply: (*parser).origin},
	{usage: "@setup", kind: section, apply: (*parser).openSetup},
	{usage: "@data", kind: section, apply: (*parser).openData},
	{usage: "@migrate N", kind: section, apply: (*parser).openMigrate},
	{usage: "@system NAME [every N]", kind: section, apply: (*parser).openSystem},
	{usage: "@on ACTION", kind: section, apply: (*parser).openOn},
	{usage: "@local", kind: section, apply: (*parser).openLocal},
	{usage: "@ui ACTION…", kind: section, apply: (*parser).openUI},
	{usage: "@frame", kind: section, apply: (*parser).openFrame},
	{usage: "@audio", kind: section, apply: (*parser).openAudio},
	{usage: "@draw", kind: section, apply: (*parser).openDraw},
	{usage: "@bot [every N]", kind: section, apply: (*parser).openBot},
	{usage: "@assert NAME", kind: section, apply: (*parser).openAssert},
	{usage: "@test NAME", kind: section, apply: (*parser).openTest},
	{usage: "@input PLAYER ACTION [X Y [DATA]]", kind: step, apply: (*parser).tap},
	{usage: "@hold PLAYER ACTION", kind: step, apply: (*parser).hold},
	{usage: "@release PLAYER ACTION", kind: step, apply: (*parser).release},
	{usage: "@do", kind: step, apply: (*parser).openDo},
	{usage: "@run N", kind: step, apply: (*parser).run},
	{usage: "@expect [PLAYER]", kind: step, apply: (*parser).openExpect},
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

func (p *parser) apply(d directive, said saying) error {
	if d.kind == step && !p.inTest {
		return fmt.Errorf(`%s is outside any test: put a line "-- @test NAME" above it`, d.word())
	}
	p.inTest = d.kind == step
	err := d.apply(p, said)
	if errors.Is(err, errUsage) {
		return fmt.Errorf("cannot read %.80q: write \"-- %s\"", strings.TrimSpace("@"+said.word+" "+said.rest), d.usage)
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
		file, line := p.game.Place(first)
		here, thisLine := p.game.Place(p.line)
		if here == file && thisLine == line {
			return fmt.Errorf("%s is repeated, since this file is included twice", what)
		}
		if here != file {
			return fmt.Errorf("%s is repeated: the first is on line %d of %s", what, line, file)
		}
		return fmt.Errorf("%s is repeated: the first is on line %d", what, line)
	}
	p.firstAt[what] = p.line
	return nil
}

func noArguments(said saying) error {
	if said.rest != "" {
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

func (p *parser) name(said saying) error {
	args := said.args()
	if len(args) == 0 {
		return errUsage
	}
	p.game.Name = strings.Join(args, " ")
	return nil
}

func (p *parser) hz(said saying) error { return numbers(said.args(), 1, &p.game.Hz) }

func (p *parser) size(said saying) error {
	return numbers(said.args(), 1, &p.game.Width, &p.game.Height)
}

func (p *parser) pointer(said saying) error {
	p.game.Pointer = true
	return noArguments(said)
}

func (p *parser) predict(said saying) error {
	p.game.Predict = true
	return noArguments(said)
}

func (p *parser) players(said saying) error {
	if err := numbers(said.args(), 0, &p.game.MinPlayers, &p.game.MaxPlayers); err != nil {
		return err
	}
	if p.game.MaxPlayers == 0 {
		return errors.New("a game needs room for at least 1 player")
	}
	return nil
}

func (p *parser) version(said saying) error {
	var n int
	err := numbers(said.args(), 0, &n)
	if n != 1 { // which is the version of a game that names none
		p.game.Version = strconv.Itoa(n)
	}
	return err
}
