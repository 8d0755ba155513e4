package colony_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/examples/colony"
	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

const second = 60

// match is a world in which some players are bots.
type match struct {
	*world.World
	t         testing.TB
	bots      []int
	botInputs int
}

func start(t testing.TB, seed uint64, players int, bots ...int) *match {
	t.Helper()
	w, err := world.New(t.Context(), colony.Game(), world.Options{Seed: seed})
	testkit.Must(t, err)
	t.Cleanup(w.Close)
	m := &match{World: w, t: t, bots: bots}
	for player := range players {
		m.send(join(player + 1))
	}
	return m
}

func join(player int) world.Input {
	return world.Input{Kind: world.Join, Player: player, Data: fmt.Sprint("p", player)}
}

func (m *match) send(inputs ...world.Input) {
	m.t.Helper()
	testkit.Must(m.t, m.Step(m.t.Context(), inputs...))
}

func (m *match) exec(sql string) {
	m.t.Helper()
	testkit.Must(m.t, m.Exec(m.t.Context(), sql))
}

func (m *match) view(player int, read func(*world.View) error) {
	m.t.Helper()
	testkit.Must(m.t, m.View(m.t.Context(), func(v *world.View) error {
		v.Player = player
		return read(v)
	}))
}

func (m *match) play(ticks int) {
	m.t.Helper()
	for range ticks {
		var inputs []world.Input
		for _, bot := range m.bots {
			m.view(bot, func(v *world.View) error {
				played, err := v.BotInputs()
				inputs = append(inputs, played...)
				return err
			})
		}
		m.botInputs += len(inputs)
		m.send(inputs...)
	}
}

func (m *match) number(sql string) (n float64) {
	m.t.Helper()
	m.view(0, func(v *world.View) error {
		rows, err := world.Select[float64](v, "SELECT ("+sql+")")
		if err == nil {
			n = rows[0]
		}
		return err
	})
	return n
}

func (m *match) expect(sql string, least, most float64) {
	m.t.Helper()
	if n := m.number(sql); n < least || n > most {
		m.t.Fatalf("tick %d: %s: got %v, want %v to %v", m.Tick(), sql, n, least, most)
	}
}

// screen is all the text that a player sees.
func (m *match) screen(player int) string {
	m.t.Helper()
	var text strings.Builder
	m.view(player, func(v *world.View) error {
		shapes, err := v.Shapes(nil)
		for _, s := range shapes {
			text.WriteString(s.Text + "|")
		}
		return err
	})
	return text.String()
}

// click places a beacon on a row that has an x and a y.
func (m *match) click(player int, row string) {
	m.t.Helper()
	m.send(world.Input{Player: player, Action: "beacon", X: m.number("SELECT x FROM " + row), Y: m.number("SELECT y FROM " + row)})
}
