package lockstep_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/check"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/checker"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/world"
)

func TestADesyncAt64xOver200msNamesItsCellAndMendsItself(t *testing.T) {
	play(t, func(r *rig) {
		path := filepath.Join(r.dir, "ada.tick")
		host := r.start(tally(), lockstep.Options{Speed: 64})
		ada, bob := r.joinWith(world.Game{}, faraway, lockstep.Options{Name: "ada", Record: path}), r.join("bob", faraway)
		time.Sleep(5 * time.Second)
		start, before := time.Now(), host.Status().Tick
		must(r, ada.Corrupt(background, "UPDATE dot SET n = (SELECT tick FROM time) WHERE id = 2"))
		ada.say("meanwhile")
		next[event.Resynced](ada)
		ada.until("back in step", func(s event.Status) bool { return host.Status().Tick-s.Tick < 64*60/5 })
		atMost(r.T, "time to be back in step", time.Since(start), 2*time.Second)
		atLeast(r.T, "speed meanwhile", float64(host.Status().Tick-before)/60/time.Since(start).Seconds(), 63)
		for _, p := range []*peer{ada, host} {
			desync := next[event.Desync](p)
			want := event.Diff{Table: "dot", RowID: 2, Change: event.Changed, Column: "n", Host: int64(0), Peer: desync.Tick - 1}
			testkit.Equal(r, "report", fmt.Sprint(desync.Name, desync.Diffs, desync.Note), fmt.Sprint("ada", []event.Diff{want}, ""))
			file, err := record.Open(desync.File, world.Limits{})
			must(r, err)
			report, err := checker.DiffDump(background, file, world.Limits{})
			file.Close()
			must(r, err)
			testkit.Equal(r, "the dump's", report.Diffs[0], want)
		}
		next[event.Applied](ada)
		r.agree(ada, bob)
		for _, e := range all[event.Event](bob) {
			testkit.Has(r, "ready joined paused", e.Kind())
		}
		must(r, ada.Close())
		check.Replay(r.T, tally(), path)
	})
}

func TestADesyncListsMissingAndExtraRowsUpToACap(t *testing.T) {
	play(t, func(r *rig) {
		r.start(tally(), lockstep.Options{Paused: true})
		ada := r.join("ada", nearby)
		must(r, ada.Corrupt(background, `DELETE FROM dot WHERE id = 2; INSERT INTO held VALUES (7, 'k');
			WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 100) INSERT INTO said SELECT i, 1.0, x'00' FROM n`))
		must(r, ada.Step(1))
		d := next[event.Desync](ada)
		testkit.Equal(r, "counts", fmt.Sprint(d.Tick, d.Tables, len(d.Diffs), d.More), "1 [dot held said] 50 52")
		testkit.Equal(r, "missing", d.Diffs[0], event.Diff{Table: "dot", RowID: 2, Change: event.Missing, Host: "2, 0.0, 0"})
		testkit.Equal(r, "extra", d.Diffs[1], event.Diff{Table: "held", Key: "7, 'k'", Change: event.Extra, Peer: "7, 'k'"})
		r.agree(ada)
	})
}

func TestATickThatFailsOnOnePeerIsADesyncToo(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{})
		ada := r.join("ada", nearby)
		must(r, ada.Corrupt(background, "DROP TABLE dot"))
		testkit.Has(r, next[event.Desync](ada).Note, "no such table: dot")
		testkit.Equal(r, "tables", fmt.Sprint(next[event.Desync](host).Tables), "[dot sqlite_schema]")
		r.agree(ada)
	})
}

func TestThreeDesyncsStopThatPeer(t *testing.T) {
	play(t, func(r *rig) {
		peculiar := func(n int) world.Game {
			game := tally()
			game.Systems = append(game.Systems, world.Go("odd", func(c *world.Ctx) error { return c.Exec("UPDATE dot SET n = ?", n) }))
			return game
		}
		host := r.start(peculiar(1), lockstep.Options{})
		bob, ada := r.join("bob", nearby), r.joinWith(peculiar(2), faraway, lockstep.Options{})
		testkit.Equal(r, "is a desync", errors.Is(ada.Wait(background), lockstep.ErrDesync), true)
		testkit.Has(r, next[event.Left](bob).Reason, "3 desyncs")
		for range 3 {
			testkit.Equal(r, "the peer's value", next[event.Desync](host).Diffs[0].Peer, any(int64(2)))
		}
		testkit.Equal(r, "desyncs", len(all[event.Desync](ada)), 3)
		r.agree(bob)
	})
}

func TestADesyncBeyondTheHistoryStillNamesItsTables(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{HistoryBytes: 8192})
		ada := r.join("ada", faraway)
		must(r, ada.Corrupt(background, "UPDATE dot SET n = 1"))
		for _, p := range []*peer{ada, host} {
			d := next[event.Desync](p)
			testkit.Has(r, fmt.Sprint(d.Tables, d.Note), "[dot]", "history no longer reaches")
		}
		next[event.Resynced](ada)
		r.agree(ada)
	})
}

func TestIfMostClientsDifferTheHostIsTheLikelyCause(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{})
		peers := []*peer{r.join("ada", nearby), r.join("bob", faraway), r.join("cyd", nearby)}
		time.Sleep(time.Second)
		must(r, host.Corrupt(background, "UPDATE dot SET n = 1"))
		for _, p := range append(peers, host, host, host) {
			testkit.Has(r, next[event.Desync](p).Note, "host is the likely cause")
		}
		r.agree(peers...)
	})
}
