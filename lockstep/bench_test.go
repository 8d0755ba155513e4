package lockstep_test

// These run in real time.

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/internal/checker"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/world"
)

func moving(entities int) world.Game {
	return parse(fmt.Sprintf(`-- @setup
		CREATE TABLE Position(entity_id INTEGER PRIMARY KEY, x REAL, y REAL, z REAL);
		CREATE TABLE Velocity(entity_id INTEGER PRIMARY KEY, x REAL, y REAL, z REAL);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT %d) INSERT INTO entity(id) SELECT i FROM n;
		INSERT INTO Position SELECT id, 0, 0, 0 FROM entity;
		INSERT INTO Velocity SELECT id, rand(id, 1), rand(id, 2), rand(id, 3) FROM entity;
		-- @system move
		UPDATE Position SET x = Position.x + v.x * delta, y = Position.y + v.y * delta, z = Position.z + v.z * delta
		FROM Velocity AS v JOIN time WHERE v.entity_id = Position.entity_id`, entities))
}

// fastForward is the time that a host takes for some ticks at 64x, from when they start.
func fastForward(b *testing.B, game world.Game, ticks int64, opts lockstep.Options, link *netsim.Quality) time.Duration {
	network := netsim.New(1)
	defer network.Close()
	opts.Speed, opts.Ticks, opts.Paused = 64, ticks, true
	if link != nil {
		opts.Conn = network.Host()
	}
	host, err := lockstep.Host(background, game, opts)
	must(b, err)
	defer host.Close()
	if link != nil {
		client, err := lockstep.Join(background, game, host.Invite(), lockstep.Options{Conn: network.Client(*link).Conn})
		must(b, err)
		defer func() { must(b, client.Wait(background)) }()
	}
	start := time.Now()
	for must(b, host.Resume()); host.Status().Tick < ticks; {
		time.Sleep(2 * time.Millisecond)
	}
	return time.Since(start)
}

func solo(b *testing.B, entities int, ticks int64) func() time.Duration {
	return func() time.Duration { return fastForward(b, moving(entities), ticks, lockstep.Options{}, nil) }
}

func Benchmark64xOver200msAgainstSolo(b *testing.B) {
	const ticks = 20_000
	overALink := func() time.Duration { return fastForward(b, moving(100), ticks, lockstep.Options{}, &faraway) }
	testkit.Compare(b, ticks, "tick", overALink, solo(b, 100, ticks))
}

func BenchmarkJoinSnapshotAgainstOneTick(b *testing.B) {
	w, err := world.New(background, moving(10_000), world.Options{})
	must(b, err)
	defer w.Close()
	testkit.Compare(b, 1, "join", testkit.Timed(func() { w.Snapshot() }), testkit.Timed(func() { must(b, w.Step(background)) }))
}

// Many short turns cancel out a shared machine's changes of speed. Each holds a whole snapshot, which overstates the cost.
const recordedTicks = 700

func recorded(b *testing.B) (string, time.Duration) {
	path := filepath.Join(b.TempDir(), "bench.tick")
	return path, fastForward(b, moving(1000), recordedTicks, lockstep.Options{Record: path}, nil)
}

func BenchmarkRecordingAgainstNone(b *testing.B) {
	testkit.Compare(b, recordedTicks, "tick", func() time.Duration { _, took := recorded(b); return took }, solo(b, 1000, recordedTicks))
}

func BenchmarkReplayAgainstSolo(b *testing.B) {
	path, _ := recorded(b)
	testkit.Compare(b, recordedTicks, "tick", testkit.Timed(func() {
		file, err := record.Open(path, world.Limits{})
		must(b, err)
		defer file.Close()
		report, err := checker.Replay(background, file, moving(1000), checker.Options{})
		must(b, err)
		testkit.Equal(b, "reproduces", report.OK, true)
	}), solo(b, 1000, recordedTicks))
}

// Host and client share the process, so the figures are their sum: live Go memory plus SQLite's.
func BenchmarkMemoryOverAMillionTicks(b *testing.B) {
	for b.Loop() {
		network, game := netsim.New(1), moving(10)
		game.Hz = 1000
		host, err := lockstep.Host(background, game, lockstep.Options{Conn: network.Host(), Speed: 64})
		must(b, err)
		client, err := lockstep.Join(background, game, host.Invite(), lockstep.Options{Conn: network.Client(nearby).Conn})
		must(b, err)
		for _, mark := range []int64{200_000, 600_000, 1_000_000} {
			for client.Status().Tick < mark {
				must(b, client.Send(world.Input{Action: "click"}))
				time.Sleep(10 * time.Millisecond)
			}
			b.ReportMetric(float64(residentBytes(b))/1e6, fmt.Sprintf("MB-at-%dk", mark/1000))
		}
		must(b, host.Close())
		must(b, client.Wait(background))
		network.Close()
	}
}

// residentBytes is the process's memory, SQLite's too, after a collection.
func residentBytes(b *testing.B) int {
	if runtime.GOOS != "linux" {
		b.Skip("only Linux tells a process its memory so simply")
	}
	debug.FreeOSMemory()
	counts, err := os.ReadFile("/proc/self/statm")
	must(b, err)
	var all, resident int
	_, err = fmt.Sscan(string(counts), &all, &resident)
	must(b, err)
	return resident * os.Getpagesize()
}
