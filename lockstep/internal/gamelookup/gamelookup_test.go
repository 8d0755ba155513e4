package gamelookup_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/gamelookup"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

const rules = `-- @game ring
-- @size WIDTH 100
-- @bind KEY dash
-- @setup
CREATE TABLE ring(r);
-- @system shrink
UPDATE ring SET r = r - 1;
-- @draw
SELECT 'text' AS shape, 'KEY' AS text;
-- @bot
SELECT 'dash' AS action, 'KEY' AS data;
`

// twoCopies have the same rules, and differ in all else.
func twoCopies(t *testing.T) (own, hosts world.Game) {
	own, err := gamefile.Parse("ring.sql", []byte(strings.NewReplacer("KEY", "X", "WIDTH", "100").Replace(rules)))
	testkit.Must(t, err)
	hosts, err = gamefile.Parse("mine.sql", []byte(strings.NewReplacer("KEY", "Q", "WIDTH", "200").Replace(rules)))
	testkit.Must(t, err)
	return own, hosts
}

func find(t *testing.T, hosts, known world.Game, strict bool) world.Game {
	t.Helper()
	game, err := gamelookup.Find(gamelookup.Describe(hosts), []world.Game{known}, strict)
	testkit.Must(t, err)
	return game
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestTheOfferedFileWinsOverABuiltInCopyOfItsRules(t *testing.T) {
	own, hosts := twoCopies(t)
	same(t, "game", find(t, hosts, own, false), hosts)
}

func TestAGameThatWasNamedKeepsItsOwnKeysAndDrawing(t *testing.T) {
	own, hosts := twoCopies(t)
	same(t, "strict", find(t, hosts, own, true), own)
	same(t, "pinned", find(t, hosts, gamelookup.Pin(own), false).Draw, own.Draw)
}

func TestAGoGameBuiltOnAFileKeepsWhatItsCodeAdds(t *testing.T) {
	own, hosts := twoCopies(t)
	zoom := world.Binding{Key: "Z", Action: "zoom"}
	own.Bindings = append(own.Bindings, zoom)
	own.Draw = slices.Insert(own.Draw, 0, world.DrawGo(func(*world.View) ([]world.Shape, error) { return nil, nil }))
	own.Bots = []world.Bot{world.BotSQL("SELECT 'wait' AS action")}
	own.Height = 300

	got := find(t, hosts, own, false)
	same(t, "keys", got.Bindings, append(hosts.Bindings, zoom))
	same(t, "drawing in Go", fmt.Sprint(got.Draw[0]), fmt.Sprint(own.Draw[0]))
	same(t, "drawing in SQL", got.Draw[1:], hosts.Draw)
	same(t, "bots that the code replaced", got.Bots, own.Bots)
	same(t, "size", [2]int{got.Width, got.Height}, [2]int{200, 300})
	same(t, "game from a host of the same program", fmt.Sprint(find(t, own, own, false)), fmt.Sprint(own))
}

func TestAKnownGameServesWhenTheOfferedFileCannotBeRead(t *testing.T) {
	own, hosts := twoCopies(t)
	for _, source := range []string{"", hosts.Source + "-- @newer directive\n", strings.Replace(hosts.Source, "r - 1", "r - 2", 1)} {
		offer := gamelookup.Describe(hosts)
		offer.Source = source
		got, err := gamelookup.Find(offer, []world.Game{own}, false)
		testkit.Must(t, err)
		same(t, "game", got, own)
	}
}
