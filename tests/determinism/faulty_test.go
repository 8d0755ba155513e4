// Package determinism_test holds games with planted faults, each of which the checker must catch and place.
package determinism_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/check"
	"github.com/tickbase/tickbase/world"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type Cell struct{ V int64 }

// with is a sound game, plus one system that is made anew for each copy of the game.
func with(suspect func() world.System) func() world.Game {
	return func() world.Game {
		return world.Game{
			Name: "faulty", Bindings: []world.Binding{{Key: "A", Action: "poke"}},
			Setup: `CREATE TABLE Cell(entity_id INTEGER PRIMARY KEY, v); CREATE TABLE other(n); INSERT INTO other VALUES (0);
				WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 64) INSERT INTO Cell SELECT i, 0 FROM n`,
			Systems: []world.System{
				world.SQL("before", "UPDATE other SET n = n + 1 + (SELECT count(*) FROM held)"),
				suspect(),
				world.SQL("after", "UPDATE other SET n = n + (SELECT sum(v % 7) FROM Cell)"),
			},
		}
	}
}

// writing is a game whose suspect system writes a value to one cell, from tick 5 on. Each copy of the game calls value once.
func writing(value func() func(*world.Ctx) int64) func() world.Game {
	return with(func() world.System {
		next := value()
		return world.Go("suspect", func(c *world.Ctx) error {
			if c.Tick() < 5 {
				return nil
			}
			return c.Exec("UPDATE Cell SET v = ? WHERE entity_id = 3", next(c))
		})
	})
}

// stateless is writing, for a function that all copies of the game share.
func stateless(value func(*world.Ctx) int64) func() world.Game {
	return writing(func() func(*world.Ctx) int64 { return value })
}

var (
	packageCounter int64
	packageCache   int64
	playerCount    = world.Derive(func(r world.Reader) ([]int64, error) {
		return world.Select[int64](r, "SELECT count(*) FROM player")
	}, "player")
)

// verdict stands in for a user's test, and keeps what the checker tells it.
type verdict struct {
	*testing.T
	failure, log string
}

func (v *verdict) Error(args ...any) { v.failure = fmt.Sprint(args...) }
func (v *verdict) Log(args ...any)   { v.log = fmt.Sprint(args...) }

func judge(t *testing.T, game func() world.Game) *verdict {
	v := &verdict{T: t}
	check.Test(v, game, check.Options{Ticks: 60})
	return v
}

func TestTheCheckerCatchesEachFaultAndNamesItsSystem(t *testing.T) {
	for name, c := range map[string]struct {
		game       func() world.Game
		run, cause string
	}{
		"map range": {
			game: stateless(func(*world.Ctx) (n int64) {
				for key := range map[int64]bool{1: true, 2: true, 3: true, 4: true, 5: true} {
					n = 10*n + key
				}
				return n
			}),
			run: "a second run", cause: "Go map",
		},
		"math/rand": {
			game: stateless(func(*world.Ctx) int64 { return rand.Int64N(1 << 50) }),
			run:  "a second run", cause: "math/rand",
		},
		"nanoseconds": {
			game: stateless(func(*world.Ctx) int64 { return time.Now().UnixNano() }),
			run:  "a second run", cause: "time.Now",
		},
		"whole seconds": {
			game: stateless(func(*world.Ctx) int64 { return time.Now().Unix() }),
			run:  "run", cause: "ctx.Uptime",
		},
		"package counter": {
			game: stateless(func(*world.Ctx) int64 { packageCounter++; return packageCounter }),
			run:  "a second run", cause: "package variable",
		},
		"closure counter": {
			game: writing(func() func(*world.Ctx) int64 {
				var n int64
				return func(*world.Ctx) int64 { n++; return n }
			}),
			run: "restored", cause: "counter or a cache",
		},
		"package cache": {
			game: stateless(func(c *world.Ctx) int64 {
				if packageCache == 0 {
					packageCache = c.Tick()
				}
				return packageCache
			}),
			run: "a fresh process", cause: "package variable",
		},
		"changed derived data": {
			game: stateless(func(c *world.Ctx) int64 {
				counts, _ := playerCount.Get(c)
				counts[0]++
				return counts[0]
			}),
			run: "restored", cause: "derived data",
		},
		"process id": {
			game: stateless(func(*world.Ctx) int64 { return int64(os.Getpid()) }),
			run:  "a fresh process", cause: "its process",
		},
		"shared by workers": {
			game: with(func() world.System {
				return world.Go("suspect", func(c *world.Ctx) error {
					var order atomic.Int64
					return world.ParEach(c, world.All, func(_ world.Entity, cell *Cell) { cell.V = order.Add(1) })
				})
			}),
			run: "many cores", cause: "workers share",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			failure := judge(t, c.game).failure
			testkit.Has(t, failure, `system "suspect"`, c.run, c.cause, "gives another result")
			testkit.Has(t, failure, "\n  Cell row ", "column v: the first run has")
		})
	}
}

func TestANondeterministicInitIsCaughtAtTick0(t *testing.T) {
	t.Parallel()
	failure := judge(t, func() world.Game {
		game := stateless(func(*world.Ctx) int64 { return 1 })()
		game.Init = func(c *world.Ctx) error { return c.Exec("UPDATE other SET n = ?", rand.Int64N(1<<50)) }
		return game
	}).failure
	testkit.Has(t, failure, `on tick 0, system "@setup"`, "other row 1, column n")
}

func TestAnOpenRowOrderIsAWarningAndASoundGameHasNone(t *testing.T) {
	for order, warnings := range map[string]int{"": 2, "ORDER BY entity_id": 0} {
		t.Run(fmt.Sprint(warnings), func(t *testing.T) {
			t.Parallel()
			first := "(SELECT entity_id FROM Cell " + order + " LIMIT 1)"
			v := judge(t, func() world.Game {
				game := with(func() world.System { return world.SQL("suspect", "UPDATE other SET n = n + "+first) })()
				game.Systems = append(game.Systems, world.SQL("second", "UPDATE other SET n = n + "+first).Every(7))
				return game
			})
			testkit.Equal(t, "failure", v.failure, "")
			testkit.Has(t, v.log, "ok: ")
			testkit.Equal(t, v.log, strings.Count(v.log, "add ORDER BY"), warnings)
		})
	}
}

func TestAStringFieldOverANumericColumnIsAWarning(t *testing.T) {
	type Note struct{ Text string }
	for declared, warnings := range map[string]int{"STRING": 1, "TEXT": 0} {
		t.Run(declared, func(t *testing.T) {
			t.Parallel()
			v := judge(t, func() world.Game {
				write := world.Go("write", func(c *world.Ctx) error { return c.Add(1, Note{Text: "hello"}) })
				setup := "CREATE TABLE Note(entity_id INTEGER PRIMARY KEY, text " + declared + ")"
				return world.Game{Name: "notes", Setup: setup, Systems: []world.System{write.Every(10)}}
			})
			testkit.Equal(t, "failure", v.failure, "")
			testkit.Equal(t, v.log, strings.Count(v.log, "warning: field Note.Text is a string, but column Note.text is STRING"), warnings)
		})
	}
}

func TestAPointerThatIsKeptFromALoopOverComponentsIsCaught(t *testing.T) {
	t.Parallel()
	failure := judge(t, func() world.Game {
		const setup = `CREATE VIRTUAL TABLE Cell USING component(v INTEGER);
			WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 5) INSERT INTO entity(id) SELECT i FROM n;
			INSERT INTO Cell SELECT id, id FROM entity`
		return world.Game{Name: "keeper", Setup: setup, Systems: []world.System{world.Go("suspect", func(c *world.Ctx) error {
			var cells []*Cell
			err := world.Each(c, world.All, func(_ world.Entity, cell *Cell) { cells = append(cells, cell) })
			return errors.Join(err, c.Add(3, Cell{V: cells[0].V}))
		})}}
	}).failure
	testkit.Has(t, failure, `system "suspect"`, "without column operations", "keeps a pointer", "Cell row 3, column v")
}
