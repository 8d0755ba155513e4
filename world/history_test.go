package world_test

import (
	"bytes"
	"fmt"
	"maps"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

func TestHistoryGivesBackEachTickFromKeepToForget(t *testing.T) {
	w := fromGo(t, movers(200)+"CREATE TABLE log(v)", world.SQL("move", moveSQL),
		world.SQL("grow", "INSERT INTO log VALUES (randomblob(5000))"),
		world.SQL("reshape", "CREATE TABLE IF NOT EXISTS late(v); DELETE FROM log").Every(5))
	history := w.History()
	snapshots, hashes := map[int64][]byte{}, map[int64]world.TableHashes{}
	holdsOnly := func(first, last int64) {
		t.Helper()
		for tick := int64(-1); tick <= w.Tick()+1; tick++ {
			var snapshot []byte
			var tables world.TableHashes
			if tick >= first && tick <= last {
				snapshot, tables = snapshots[tick], hashes[tick]
			}
			testkit.Equal(t, fmt.Sprint("the right snapshot of tick ", tick), bytes.Equal(bytesOf(t, history.Freeze(tick)), snapshot), true)
			testkit.Equal(t, fmt.Sprint("the right hashes of tick ", tick), maps.Equal(history.TableHashes(tick), tables), true)
		}
	}
	play := func(ticks int) {
		for range ticks {
			steps(t, w, 1)
			snapshots[w.Tick()], hashes[w.Tick()] = w.Snapshot(), w.TableHashes()
		}
	}
	play(2)
	holdsOnly(1, 0)
	history.Keep(1 << 20)
	play(6)
	holdsOnly(2, 8)
	before := history.Bytes()
	history.ForgetBefore(4)
	holdsOnly(4, 8)
	testkit.Equal(t, "forgetting frees memory", history.Bytes() < before, true)
	history.Keep(1 << 20)
	holdsOnly(8, 8)
}

func TestHistoryKeepsToItsCapAndThenStillNamesTables(t *testing.T) {
	w := fromGo(t, movers(1000), world.SQL("move", moveSQL))
	history := w.History()
	const limit = 100 * sqlite.PageSize
	history.Keep(limit)
	steps(t, w, 1)
	first := w.TableHashes()
	steps(t, w, 50)
	if history.Bytes() > limit || bytesOf(t, history.Freeze(1)) != nil || bytesOf(t, history.Freeze(48)) == nil {
		t.Fatalf("history of %d bytes", history.Bytes())
	}
	testkit.Equal(t, "tables that differ from tick 1's own", len(history.TableHashes(1).Differing(first)), 0)
	history.ForgetBefore(51)
	testkit.Equal(t, "bytes after forgetting", history.Bytes(), 0)
}
