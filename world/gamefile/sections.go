package gamefile

// The directives that open a section, or come between two.

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/world"
)

// include is for Lint alone, since the gatherer leaves no @include in a source.
func (p *parser) include(said saying) error {
	if !strings.EqualFold(path.Ext(said.rest), ".sql") || len(said.args()) > 1 {
		return errUsage
	}
	return nil
}

func (p *parser) origin(said saying) error {
	number, file := nextWord(said.rest)
	origin := world.Origin{From: p.line + 1, File: file}
	if err := numbers([]string{number}, 1, &origin.Line); err != nil || file != "" && !isWithinFolder(file) {
		return errUsage
	}
	p.game.Origins = append(p.game.Origins, origin)
	return nil
}

func (p *parser) openSetup(said saying) error {
	p.finish = func(sql string) { p.setup.WriteString(sql) }
	return noArguments(said)
}

func (p *parser) openData(said saying) error {
	p.finish = func(sql string) { p.data.WriteString(sql) }
	return noArguments(said)
}

func (p *parser) openMigrate(said saying) error {
	var from int
	p.finish = func(sql string) { p.game.Migrations = append(p.game.Migrations, world.MigrateSQL(from, sql)) }
	return numbers(said.args(), 0, &from)
}

func (p *parser) openSystem(said saying) error {
	args := said.args()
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

func (p *parser) openOn(said saying) error {
	args := said.args()
	if len(args) != 1 {
		return errUsage
	}
	p.finish = func(sql string) { p.game.Systems = append(p.game.Systems, world.On(args[0], sql)) }
	return p.onlyOnce("@on " + args[0])
}

func (p *parser) openDraw(said saying) error {
	p.finish = func(sql string) { p.game.Draw = append(p.game.Draw, world.DrawSQL(sql)) }
	return noArguments(said)
}

func (p *parser) openBot(said saying) error {
	every, err := interval(said.args())
	p.finish = func(sql string) { p.game.Bots = append(p.game.Bots, world.BotSQL(sql).Every(every)) }
	return err
}

func (p *parser) openAssert(said saying) error {
	if said.rest == "" {
		return errUsage
	}
	p.finish = func(sql string) { p.game.Assertions = append(p.game.Assertions, world.AssertSQL(said.rest, sql)) }
	part := world.Game{Name: p.game.Name, Assertions: []world.Assertion{world.AssertSQL(said.rest, "")}}
	return cmp.Or(check(part), p.onlyOnce(fmt.Sprintf("assertion %q", said.rest)))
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
