//go:build unix

package statedir_test

// Crash tests, after SQLite's own: each way of writing is cut off at each of its changes to the disk.

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"testing/synctest"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/diskfault"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

var (
	everyPoint = flag.Bool("every-point", false, "crash at every change to the disk, not at a seeded few")
	victim     = flag.String("victim", "", "be the process that is killed: SCENARIO POINT, in the working folder")
)

const seededPoints = 12

// A scenario writes in a folder, and calls safe with each tick that it is told is on the disk.
type scenario func(t *testing.T, dir string, safe func(tick int64)) error

var scenarios = map[string]scenario{
	"recording": func(t *testing.T, dir string, safe func(int64)) error {
		h := &host{T: t, Replica: newWorld(t)}
		var err error
		h.recorder, err = record.NewRecorder(filepath.Join(dir, "night.tick"), func(error) {})
		must(t, err)
		defer h.stop()
		h.recorder.Snapshot(h.Checkpoint(), false)
		return h.playRounds(safe, func() { h.recorder.Snapshot(h.Checkpoint(), true) })
	},
	"assets": func(t *testing.T, dir string, safe func(int64)) error {
		w, err := world.New(t.Context(), painted(t, 0), world.Options{})
		must(t, err)
		h := &host{T: t, Replica: replica.New(w)}
		h.State.Clock.Speed = 1
		h.recorder, err = record.NewRecorder(filepath.Join(dir, "night.tick"), func(error) {})
		must(t, err)
		defer h.stop()
		h.recorder.Snapshot(h.Checkpoint(), false)
		return h.playRounds(safe, func() {
			_, err := w.SetGame(painted(t, byte(h.State.Tick)))
			must(t, err)
			h.recorder.Snapshot(h.Checkpoint(), false)
		})
	},
	"rotation": func(t *testing.T, dir string, safe func(int64)) error {
		folder := open(t, dir)
		folder.SetFileBytes(100)
		h := startIn(t, folder)
		defer h.stop()
		return h.playRounds(safe, func() {})
	},
	"save": func(t *testing.T, dir string, safe func(int64)) error {
		r := newWorld(t)
		defer r.Close()
		err := record.Save(filepath.Join(dir, "save.tick"), r.Checkpoint(), nil)
		if err == nil {
			safe(0)
		}
		return err
	},
}

// painted is a .sql game, so recordings keep its picture.
func painted(t *testing.T, picture byte) world.Game {
	game, err := gamefile.Parse("painted.sql", []byte("-- @image ship ship.png\n-- @setup\nCREATE TABLE n(v);"))
	must(t, err)
	game.Files = fstest.MapFS{"ship.png": {Data: testkit.NoisePNG(picture, 64)}}
	return game
}

func (h *host) playRounds(safe func(int64), between func()) error {
	for range 5 {
		if err := h.play(10); err != nil {
			return err
		}
		safe(h.State.Tick)
		between()
	}
	return h.play(0)
}

// run uses virtual time, in which no commit falls due by the clock: so the changes come in one order.
func (s scenario) run(t *testing.T, dir string, safe func(int64)) (err error) {
	synctest.Test(t, func(t *testing.T) { err = s(t, dir, safe) })
	return err
}

// changes counts those that a scenario makes to the disk.
func (s scenario) changes(t *testing.T) int {
	diskfault.Heal()
	must(t, s.run(t, t.TempDir(), func(int64) {}))
	return diskfault.Count()
}

// points are changes of a scenario, counted from 1.
func (s scenario) points(t *testing.T, seed uint64) []int {
	points := rand.New(rand.NewPCG(seed, 0)).Perm(s.changes(t))
	for i := range points {
		points[i]++
	}
	t.Logf("%d changes", len(points))
	testkit.Equal(t, "it changes the disk", len(points) > 0, true)
	if *everyPoint {
		return points
	}
	return points[:min(len(points), seededPoints)]
}

// checkWhole holds every recording to open and replay, and the last to reach the tick that was safe; -1 for none.
func checkWhole(t *testing.T, dir string, safe int64) {
	reached := int64(-1)
	for _, path := range recordingsIn(t, dir) {
		file, err := record.Open(path, world.Limits{})
		must(t, err)
		defer file.Close()
		must(t, file.CheckSnapshots())
		must(t, file.CheckAssets())
		recorded, err := file.Game([]world.Game{game}, false)
		must(t, err)
		player, err := file.Start(t.Context(), recorded)
		must(t, err)
		defer player.Close()
		for more := true; more; {
			more, err = player.Next(t.Context())
			must(t, err)
		}
		resumed := resume(t, path)
		testkit.Equal(t, "damage", resumed.Damage, "")
		testkit.Equal(t, "the resume", fmt.Sprint(resumed.State), fmt.Sprint(player.State))
		testkit.Equal(t, "a later file goes at least as far", resumed.State.Tick >= reached, true)
		reached = resumed.State.Tick
	}
	if reached < safe {
		t.Fatalf("the files reach tick %d, though %d was on the disk: %s", reached, safe, names(t, dir))
	}
}

func TestEveryFileOpensAfterAWriteFails(t *testing.T) {
	defer diskfault.Heal()
	for name, s := range scenarios {
		for seed, fault := range []struct {
			name   string
			cause  syscall.Errno
			length int
		}{
			{name: "a full disk", cause: syscall.ENOSPC, length: math.MaxInt16},
			{name: "one IO error", cause: syscall.EIO, length: 1},
		} {
			for _, point := range s.points(t, uint64(seed)) {
				t.Run(fmt.Sprint(name, "/", fault.name, "/", point), func(t *testing.T) {
					dir, safe := t.TempDir(), int64(-1)
					diskfault.Fail(point, point+fault.length-1, fault.cause)
					err := s.run(t, dir, func(tick int64) { safe = tick })
					diskfault.Heal()
					testkit.ErrorHas(t, err, "cannot write", dir)
					testkit.Equal(t, "a draft is left", strings.Contains(names(t, dir), ".part"), false)
					checkWhole(t, dir, safe)
				})
			}
		}
	}
}

func TestEveryFileOpensAfterAKill(t *testing.T) {
	if *victim != "" {
		beKilled(t)
	}
	for name, s := range scenarios {
		for _, point := range s.points(t, 2) {
			t.Run(fmt.Sprint(name, "/", point), func(t *testing.T) {
				dir := t.TempDir()
				checkWhole(t, dir, kill(t, dir, name, point))
				if name == "save" { // its name is still free
					must(t, s.run(t, dir, func(int64) {}))
				}
			})
		}
	}
}

func TestACrashLoopKeepsTheOnlyWorldAndFillsNoDisk(t *testing.T) {
	dir := t.TempDir()
	runIn(t, open(t, dir), 7)
	for point := 1; point <= 5; point++ { // each before the new file has its world
		testkit.Equal(t, "the safe tick", kill(t, dir, "rotation", point), -1)
		testkit.Equal(t, "drafts", strings.Count(names(t, dir), ".part"), 1)
	}
	checkWhole(t, dir, 7)
}

func TestAJournalLeftByADeletedRecordingDoesNotHarmANewOneOfItsName(t *testing.T) {
	dir := t.TempDir()
	kill(t, dir, "recording", scenarios["recording"].changes(t))
	must(t, os.Remove(filepath.Join(dir, "night.tick")))
	must(t, os.Rename(filepath.Join(dir, "night.tick-journal"), filepath.Join(dir, "save.tick-journal")))
	must(t, scenarios["save"].run(t, dir, func(int64) {}))
	testkit.Equal(t, "the tick", resume(t, filepath.Join(dir, "save.tick")).State.Tick, 0)
}

// kill runs a scenario in another process, which dies at a point. It returns the last tick that was safe, or -1.
func kill(t *testing.T, dir, name string, point int) (safe int64) {
	self, err := os.Executable()
	must(t, err)
	cmd := exec.Command(self, "-test.run=^TestEveryFileOpensAfterAKill$", "-victim", fmt.Sprint(name, " ", point))
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.Sys().(syscall.WaitStatus).Signal() != syscall.SIGKILL {
		t.Fatalf("it was not killed: %v\n%s", err, output)
	}
	safe = -1
	for line := range strings.Lines(string(output)) {
		_, err := fmt.Sscan(line, &safe)
		must(t, err)
	}
	return safe
}

func beKilled(t *testing.T) {
	var name string
	var point int
	_, err := fmt.Sscan(*victim, &name, &point)
	must(t, err)
	diskfault.Kill(point)
	err = scenarios[name].run(t, ".", func(tick int64) { fmt.Println(tick) })
	t.Fatalf("still alive, after %d changes: %v", diskfault.Count(), err)
}
