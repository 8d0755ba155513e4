package lockstep_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/check"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replay"
	"github.com/tickbase/tickbase/world"
)

// edited is tally with each old text replaced by a new one.
func edited(oldAndNew ...string) world.Game {
	return parse(strings.NewReplacer(oldAndNew...).Replace(tallySource))
}

// faster changes a rule and adds a column.
func faster(more ...string) world.Game {
	return edited(append(more, "x REAL, n)", "x REAL, n, laps DEFAULT 5)", "dot VALUES", "dot(id, x, n) VALUES", "rand(id)", "1000")...)
}

func redrawn() world.Game {
	return edited("'circle'", "'rect'", "-- @pointer", "-- @pointer\n-- @size 100 50")
}

// firstShape asks as a window would.
func (p *peer) firstShape() world.ShapeKind {
	var frame lockstep.Frame
	for range 3 {
		time.Sleep(tick)
		p.Frame(&frame)
	}
	return frame.Shapes[0].Kind
}

func TestAnUpgradeKeepsTheWorldTheSeatsAndEachInputAndEveryRecordingReplays(t *testing.T) {
	play(t, func(r *rig) {
		paths := []string{filepath.Join(r.dir, "host.tick"), filepath.Join(r.dir, "bob.tick")}
		host := r.start(tally(), lockstep.Options{Record: paths[0]})
		ada, bob := r.join("ada", nearby), r.joinWith(world.Game{}, faraway, lockstep.Options{Record: paths[1]})
		time.Sleep(time.Second)
		began := time.Now()
		for i := range 40 {
			ada.say("a")
			bob.say("b")
			if i == 20 {
				began = time.Now()
				must(r, host.Reload(background, faster()))
			}
			time.Sleep(5 * time.Millisecond)
		}
		reloaded := next[event.Reloaded](host)
		for _, p := range []*peer{ada, bob} {
			testkit.Equal(r, "the event", next[event.Reloaded](p), reloaded)
		}
		atMost(r.T, "until all have it", time.Since(began), 500*time.Millisecond)
		time.Sleep(time.Second)
		r.agree(ada, bob)
		for _, p := range []*peer{ada, bob} {
			testkit.Equal(r, "the world", p.ask("SELECT count(*), (SELECT laps = 5 AND x > 900 FROM dot) FROM said"), "80 1")
			testkit.Equal(r, "applied", len(all[event.Applied](p)), 40)
			testkit.Equal(r, "trouble", fmt.Sprint(all[event.Resynced](p), all[event.Desync](p), all[event.Left](p)), "[] [] []")
			testkit.Equal(r, "its game", p.Game().Identity(), faster().Identity())
		}
		must(r, errors.Join(bob.Close(), host.Close()))
		for _, path := range paths {
			check.Replay(r, tally(), path)
			check.Replay(r, faster(), path)
			file, err := record.Open(path, world.Limits{})
			must(r, err)
			hashes, err := file.Hashes()
			must(r, err)
			testkit.Equal(r, "ticks without a gap", int64(len(hashes)), file.Last()-file.First()+1)
			file.Close()
		}
	})
}

func TestAReloadOfTheSameRulesNeedsNoSnapshotAndReachesWhoeverComesLater(t *testing.T) {
	play(t, func(r *rig) {
		path := filepath.Join(r.dir, "host.tick")
		host := r.start(tally(), lockstep.Options{Record: path})
		ada, away := r.join("ada", nearby), r.join("away", nearby)
		away.link.Set(cut)
		time.Sleep(time.Second)
		before := r.agree(ada)
		testkit.Equal(r, "drawn at first", ada.firstShape(), world.Circle)
		must(r, ada.Corrupt(background, "UPDATE dot SET n = 77")) // a snapshot would wipe it
		must(r, host.Reload(background, redrawn()))
		testkit.Equal(r, "the event", next[event.Reloaded](ada), event.Reloaded{Tick: before.Tick, Hash: before.Hash, Version: 1})
		testkit.Equal(r, "her own world", ada.ask("SELECT max(n) FROM dot"), "77")
		away.link.Set(nearby)
		next[event.Reloaded](away)
		for _, p := range []*peer{host, ada, away, r.joinWith(world.Game{}, nearby, lockstep.Options{})} {
			testkit.Equal(r, "drawn, though paused", p.firstShape(), world.Rect)
			testkit.Equal(r, "width", p.Game().Width, 100)
		}
		must(r, host.Step(5))
		time.Sleep(time.Second)
		must(r, host.Close())

		shown, err := replay.Open(background, path, nil, world.Limits{})
		must(r, err)
		ctx, stop := context.WithCancel(background)
		go shown.Run(ctx)
		for _, at := range []struct {
			tick int64
			want world.Game
		}{{before.Tick + 2, redrawn()}, {3, tally()}} {
			shown.PauseAt(at.tick)
			time.Sleep(time.Second)
			testkit.Equal(r, "the replay's game", shown.Game().Source, at.want.Source)
		}
		stop()
		time.Sleep(time.Second)
		must(r, shown.Close())
	})
}

func TestAPeerThatWasAwayOrOutOfStepDuringAnUpgradeFollowsIt(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{})
		away, wrong := r.join("away", nearby), r.join("wrong", faraway)
		time.Sleep(time.Second)
		away.link.Set(cut)
		time.Sleep(6 * time.Second)
		must(r, wrong.Corrupt(background, "UPDATE dot SET n = 1"))
		time.Sleep(2 * tick)
		must(r, host.Reload(background, faster()))
		away.link.Set(nearby)
		next[event.Reloaded](away)
		time.Sleep(time.Second)
		r.agree(away, wrong)
		testkit.Equal(r, "desyncs", len(all[event.Desync](away)), 0)
	})
}

func TestABadReloadChangesNothingAndAGoodOneEndsAFault(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{})
		ada := r.join("ada", nearby)
		must(r, ada.Send(world.Input{Action: "poison"}))
		stopped := next[event.Paused](ada)
		for want, game := range map[string]world.Game{
			"tally.sql:18: @draw: no such column": edited("tick * 10", "tock"),
			`tally.sql:14: system "move"`:         edited("rand(id)", "rnd(id)"),
			"the data in column x would be lost":  edited("x REAL, n", "y REAL, n", "x = x", "y = y"),
			"a game with rules in Go cannot be":   costing(0),
		} {
			errorHas(r, host.Reload(background, game), want)
		}
		errorHas(r, ada.Reload(background, tally()), "only the host")
		testkit.Equal(r, "hash", host.Status().Hash, stopped.Hash)
		testkit.Equal(r, "game", host.Game().Source, tallySource)

		must(r, host.Reload(background, edited("abs(n)", "n")))
		next[event.Reloaded](ada)
		testkit.Equal(r, "the fault", ada.Status().Failure, "")
		must(r, ada.Step(30))
		ada.until("past it", func(s event.Status) bool { return s.Tick == stopped.Tick+30 })
	})
}

// saved plays a game for a second, and returns its recording.
func (r *rig) saved(game world.Game) string {
	path := filepath.Join(r.TempDir(), "old.tick")
	host, err := lockstep.Host(background, game, lockstep.Options{Record: path, Name: "ada"})
	must(r, err)
	must(r, host.Send(world.Input{Action: "say", Data: "kept"}))
	time.Sleep(time.Second)
	must(r, host.Close())
	return path
}

func TestASaveOfVersion1ResumesUnderVersion3AndIsLeftAsItWas(t *testing.T) {
	play(t, func(r *rig) {
		path := r.saved(tally())
		before, err := os.ReadFile(path)
		must(r, err)
		const steps = "-- @version 3\n-- @migrate 1\nUPDATE said SET data = data || 1;\n-- @migrate 2\nUPDATE said SET data = data || 2;"
		host := r.start(faster("-- @pointer", steps, "(2, 0, 0)", "(2, 0, 1)"), lockstep.Options{Resume: path, At: new(int64(30))})
		testkit.Equal(r, "notice", next[event.Notice](host).Message, "upgraded from version 1 to 3")
		testkit.Has(r, next[event.Notice](host).Message, "warning: the setup's rows of table dot have changed")
		testkit.Equal(r, "the world", host.ask("SELECT time.tick, data, laps FROM time, said, dot WHERE id = 1"), "30 kept12 5")
		bob := r.join("bob", nearby)
		must(r, host.Step(5))
		time.Sleep(time.Second)
		r.agree(bob)
		after, err := os.ReadFile(path)
		must(r, err)
		testkit.Equal(r, "the file is as it was", string(after) == string(before), true)
	})
}

func TestAResumeUnderOtherRulesNeedsAHigherVersion(t *testing.T) {
	play(t, func(r *rig) {
		path := r.saved(edited("-- @pointer", "-- @version 2"))
		for want, game := range map[string]world.Game{
			"setup SQL differs; to upgrade it, raise @version, or a Go game's Version, to 3": faster("-- @pointer", "-- @version 2"),
			"data SQL differs":          edited("-- @pointer", "-- @version 2\n-- @data\nDELETE FROM dot"),
			"lower than the world's, 2": tally(),
			"@hz cannot change":         edited("-- @pointer", "-- @version 3\n-- @hz 5"),
		} {
			_, err := lockstep.Host(background, game, lockstep.Options{Resume: path})
			errorHas(r, err, want)
			testkit.Equal(r, "is other rules", errors.Is(err, lockstep.ErrOtherRules), true)
		}
	})
}

func TestAGoGameUpgradesOnResumeWithoutItsOldVersion(t *testing.T) {
	play(t, func(r *rig) {
		inGo := func(version string, game world.Game) world.Game {
			game.Version, game.Systems = version, append(game.Systems, world.Go("idle", func(*world.Ctx) error { return nil }))
			return game
		}
		one := inGo("1", edited("-- @on say", "CREATE VIEW gone AS SELECT 1;\n-- @on say"))
		path, two := r.saved(one), inGo("2", faster())

		_, err := lockstep.Host(background, two, lockstep.Options{Resume: path, At: new(int64(30))})
		errorHas(r, err, "only the game's old version can run", "--at 0")
		both, err := lockstep.Host(background, two, lockstep.Options{Resume: path, At: new(int64(30)), Games: []world.Game{one}})
		must(r, err)
		must(r, both.Close())

		host := r.start(world.Game{}, lockstep.Options{Resume: path, Games: []world.Game{two}})
		testkit.Equal(r, "the world", host.ask("SELECT data, laps, (SELECT count(*) FROM sqlite_schema WHERE type = 'view') FROM said, dot"),
			"kept 5 0] [kept 5 0")
		errorHas(r, host.Reload(background, faster()), "rules in Go")
		next[event.Ready](host)
		testkit.Equal(r, "notices", len(all[event.Notice](host)), 1)
	})
}

func TestOnlyPeersThatDebugPrintAndOnlySuchAHostAsserts(t *testing.T) {
	game := edited("tick, :player, :data FROM", "tick, print('said', :data), :data FROM",
		"-- @draw", "-- @assert polite\nSELECT data FROM said WHERE data = 'rude';\n-- @draw")
	play(t, func(r *rig) {
		host := r.start(game, lockstep.Options{Debug: true})
		ada, bob := r.joinWith(game, nearby, lockstep.Options{Debug: true}), r.join("bob", nearby)
		for _, word := range []string{"hello", "bad", "rude"} { // the second fails a tick, which is run again
			bob.say(word)
		}
		testkit.Has(r, next[event.Error](bob).Message, "tally.sql:18: @assert polite", `since system "on say"`, "(data: 'rude')")
		at := next[event.Paused](ada).Tick
		for _, p := range []*peer{host, ada} {
			want := []event.Print{{Tick: at, System: "on say", Text: "said hello"}, {Tick: at, System: "on say", Text: "said rude"}}
			testkit.Equal(r, "prints", fmt.Sprint(all[event.Print](p)), fmt.Sprint(want))
		}
		testkit.Equal(r, "prints without Debug", len(all[event.Print](bob)), 0)

		plain, err := lockstep.Host(background, game, lockstep.Options{})
		must(r, err)
		must(r, plain.Send(world.Input{Action: "say", Data: "rude"}))
		time.Sleep(time.Second)
		testkit.Equal(r, "paused without Debug", plain.Status().Paused, false)
		must(r, plain.Close())
	})
}

func TestASlowClientLoadsOnlyTheNewestOfManyUpgradesAndKeepsItsLink(t *testing.T) {
	play(t, func(r *rig) {
		big := func(rule int) world.Game {
			const table = "CREATE TABLE b AS SELECT randomblob(1000) FROM generate_series(1, 1000);\n-- @on say"
			return edited("-- @on say", table, "rand(id)", fmt.Sprint(rule))
		}
		host := r.start(big(0), lockstep.Options{})
		ada := r.join("ada", netsim.Quality{RoundTrip: 200 * time.Millisecond, BytesPerSecond: 100_000})
		for rule := range 8 {
			time.Sleep(500 * time.Millisecond)
			must(r, host.Reload(background, big(rule+1)))
		}
		ada.until("the last", func(event.Status) bool { return ada.Game().Source == big(8).Source })
		atMost(r.T, "worlds loaded", len(all[event.Reloaded](ada)), 3)
		testkit.Equal(r, "reconnects", len(all[event.Reconnected](ada)), 0)
	})
}

func TestAStateFolderGoesOnWhateverIsLostAroundAReload(t *testing.T) {
	for damage, wantTick := range map[string]int64{
		"UPDATE game SET source = '' WHERE rowid = 1":                                   120,
		"UPDATE game SET source = '' WHERE rowid = 2":                                   -1,
		"UPDATE part SET checksum = 1 WHERE id > 1":                                     60,
		"DELETE FROM snapshot WHERE id > 2; UPDATE snapshot SET parts = 0 WHERE id = 2": 60,
	} {
		t.Run(damage, func(t *testing.T) {
			play(t, func(r *rig) {
				opts := lockstep.Options{State: filepath.Join(r.dir, "state")}
				host, err := lockstep.Host(background, tally(), opts)
				must(r, err)
				time.Sleep(time.Second + tick/2)
				must(r, host.Reload(background, faster()))
				time.Sleep(time.Second)
				must(r, host.Close())
				db, err := sql.Open("sqlite3", filepath.Join(opts.State, "state-000001.tick"))
				must(r, err)
				_, err = db.Exec(damage)
				must(r, errors.Join(err, db.Close()))

				host, err = lockstep.Host(background, faster(), opts)
				if wantTick < 0 { // nothing shows any more that the session had these rules
					errorHas(r, err, "raise @version")
					return
				}
				must(r, err)
				defer host.Close()
				testkit.Equal(r, "tick", host.Status().Tick, wantTick)
				testkit.Equal(r, "game", host.Game().Source, faster().Source)
			})
		})
	}
}
