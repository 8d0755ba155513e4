package gamefile

// The directives of what one player sees and hears, and of that player's own state.

import (
	"strings"

	"github.com/tickbase/tickbase/world"
)

func (p *parser) openLocal(said saying) error {
	p.finish = func(sql string) { p.game.Local += sql }
	return noArguments(said)
}

func (p *parser) openUI(said saying) error {
	actions := said.args()
	if len(actions) == 0 {
		return errUsage
	}
	p.finish = func(sql string) { p.game.UI = append(p.game.UI, world.UISQL(sql, actions...)) }
	return check(world.Game{Name: p.game.Name, UI: []world.UI{world.UISQL("", actions...)}})
}

func (p *parser) openFrame(said saying) error {
	p.finish = func(sql string) { p.game.Frame = append(p.game.Frame, world.FrameSQL(sql)) }
	return noArguments(said)
}

func (p *parser) openAudio(said saying) error {
	p.finish = func(sql string) { p.game.Audio = append(p.game.Audio, world.AudioSQL(sql)) }
	return noArguments(said)
}

func (p *parser) mapSize(said saying) error {
	return numbers(said.args(), 1, &p.game.MapWidth, &p.game.MapHeight)
}

func (p *parser) control(said saying) error {
	p.game.Control = strings.ToLower(said.rest)
	if len(said.args()) != 1 {
		return errUsage
	}
	return nil
}

func (p *parser) hide(said saying) error {
	hide := &p.game.Hide
	parts := map[string]*bool{"bars": &hide.Bars, "inspector": &hide.Inspector, "clock": &hide.ClockKeys}
	if said.rest == "" {
		return errUsage
	}
	for _, word := range said.args() {
		part := parts[strings.ToLower(word)]
		if part == nil {
			return errUsage
		}
		*part = true
	}
	return nil
}

func (p *parser) bind(said saying) error {
	args, label := labelled(said)
	if len(args) != 2 && len(args) != 3 {
		return errUsage
	}
	args = append(args, "")
	return p.addBinding(world.Binding{Key: args[0], Action: args[1], Release: args[2], Label: label})
}

func (p *parser) textField(said saying) error {
	args, label := labelled(said)
	if len(args) != 2 {
		return errUsage
	}
	return p.addBinding(world.Binding{Key: args[0], Action: args[1], Text: true, Label: label})
}

// labelled takes off a label in double quotes. One that stands where the action must is an action.
func labelled(said saying) (args []string, label string) {
	key, rest := nextWord(said.rest)
	action, rest := nextWord(rest)
	before, quoted, _ := strings.Cut(" "+strings.Join(strings.Fields(rest), " "), ` "`)
	label, closed := strings.CutSuffix(quoted, `"`)
	if !closed {
		return said.args(), ""
	}
	return append([]string{key, action}, strings.Fields(before)...), label
}

func (p *parser) addBinding(binding world.Binding) error {
	p.game.Bindings = append(p.game.Bindings, binding)
	return check(world.Game{Name: p.game.Name, Bindings: []world.Binding{binding}})
}
