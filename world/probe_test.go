package world_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

func TestAProbeReversesTheRowsOfTheSystemsThatItPicks(t *testing.T) {
	const note = `INSERT INTO seen SELECT group_concat(v, '') FROM t;
		INSERT INTO seen SELECT group_concat(v, '' ORDER BY v) FROM t`
	w := fromGo(t, "CREATE TABLE t(v); INSERT INTO t VALUES (1), (2), (3); CREATE TABLE seen(v)", world.SQL("a", note), world.SQL("b", note))
	steps(t, w, 1) // so that the statements are prepared already
	w.Probe.Reversed = func(system string) bool { return system == "a" }
	steps(t, w, 1)
	expect(t, w, "SELECT v FROM seen WHERE rowid > 4 ORDER BY rowid", "321 123 123 123")
}

func TestAProbeSeesWhatEachSystemLeft(t *testing.T) {
	w := fromGo(t, "CREATE TABLE a(v); CREATE TABLE b(v)",
		world.SQL("first", "INSERT INTO a VALUES (1)"),
		world.SQL("not due", "DELETE FROM a").Every(5),
		world.Go("second", func(c *world.Ctx) error { return c.Exec("INSERT INTO b VALUES (1)") }))
	unwatched := restored(t, w)
	var seen []string
	before := w.TableHashes()
	w.Probe.AfterSystem = func(system string) {
		after := w.TableHashes()
		seen = append(seen, fmt.Sprint(system, before.Differing(after)))
		before = after
	}
	steps(t, w, 1)
	steps(t, unwatched, 1)
	testkit.Equal(t, "changed tables", strings.Join(seen, " "), "first[a time] second[b]")
	testkit.Equal(t, "hash", w.Hash(), unwatched.Hash())
}

func TestAProbeOfOneWorkerVisitsChunksLastToFirst(t *testing.T) {
	var order []int64
	w := fromGo(t, movers(4), world.Go("s", func(c *world.Ctx) error {
		return world.ParEach(c, world.All, func(e world.Entity, _ *Position) { order = append(order, e.ID) })
	}))
	w.Probe.Workers = 1
	steps(t, w, 1)
	testkit.Equal(t, "order", fmt.Sprint(order), "[4 3 2 1]")
}

func TestCostsGoToTheSystemThatRan(t *testing.T) {
	// The system waits for the clock to move, however coarse it is, so no result depends on the machine's speed.
	wait := func(*world.Ctx) error {
		for start := time.Now(); time.Since(start) == 0; {
			runtime.Gosched()
		}
		return nil
	}
	w := fromGo(t, "", world.Go("not due", wait).Every(5), world.Go("due", wait))
	steps(t, w, 1)
	first := w.Costs()
	steps(t, w, 1)
	second := w.Costs()
	testkit.Equal(t, "systems", len(second.Systems), 2)
	testkit.Equal(t, "cost of the system that never ran", second.Systems[0], 0)
	if first.Systems[1] <= 0 || second.Systems[1] <= first.Systems[1] || second.Hashing < first.Hashing {
		t.Fatalf("the totals went from %+v to %+v", first, second)
	}
}
