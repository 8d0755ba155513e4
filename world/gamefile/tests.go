package gamefile

// The directives of a test.

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// maxTestPlayers bounds those that one test has join.
const maxTestPlayers = 1024

func (p *parser) openTest(said saying) error {
	if said.rest == "" {
		return errUsage
	}
	test := world.Test{Name: said.rest}
	p.game.Tests = append(p.game.Tests, test)
	p.inTest, p.finish = true, p.addScene
	return cmp.Or(check(world.Game{Name: p.game.Name, Tests: []world.Test{test}}), p.onlyOnce(fmt.Sprintf("test %q", test.Name)))
}

func (p *parser) addStep(step world.TestStep) {
	test := &p.game.Tests[len(p.game.Tests)-1]
	test.Steps = append(test.Steps, step)
}

func (p *parser) addScene(sql string) { p.addStep(world.TestStep{Do: sql}) }

func (p *parser) openDo(said saying) error {
	p.finish = p.addScene
	return noArguments(said)
}

func (p *parser) run(said saying) error {
	var ticks int
	err := numbers(said.args(), 1, &ticks)
	p.addStep(world.TestStep{Run: int64(ticks)})
	return err
}

func (p *parser) openExpect(said saying) (err error) {
	player := 0
	if said.rest != "" {
		player, err = readPlayer(said.rest)
	}
	p.finish = func(sql string) {
		if len(sqltext.Split(sql)) == 0 { // it only names a player
			sql = ""
		}
		p.addStep(world.TestStep{Expect: sql, Player: player})
	}
	return err
}

func readPlayer(word string) (player int, err error) {
	err = numbers([]string{word}, 1, &player)
	if player > maxTestPlayers {
		err = fmt.Errorf("%d is out of range: a test may have %d players", player, maxTestPlayers)
	}
	return player, err
}

func (p *parser) tap(said saying) error     { return p.addInput(world.Tap, said) }
func (p *parser) hold(said saying) error    { return p.addInput(world.Press, said) }
func (p *parser) release(said saying) error { return p.addInput(world.Release, said) }

// addInput reads PLAYER ACTION [X Y [DATA]].
func (p *parser) addInput(kind world.InputKind, said saying) (err error) {
	in := world.Input{Kind: kind}
	player, rest := nextWord(said.rest)
	in.Action, rest = nextWord(rest)
	in.NoX, in.NoY = rest == "", rest == ""
	if rest != "" {
		x, rest := nextWord(rest)
		y, data := nextWord(rest)
		var xErr, yErr error
		in.X, xErr = strconv.ParseFloat(x, 64)
		in.Y, yErr = strconv.ParseFloat(y, 64)
		in.Data, err = data, errors.Join(xErr, yErr)
	}
	if err != nil || in.Action == "" {
		return errUsage
	}
	in.Player, err = readPlayer(player)
	p.addStep(world.TestStep{Input: &in})
	return cmp.Or(err, in.Validate())
}
