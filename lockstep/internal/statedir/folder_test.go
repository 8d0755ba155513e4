package statedir_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/statedir"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

func TestMain(m *testing.M) { testkit.Main(m) }

var must = testkit.Must

// game keeps the sum of its ticks, so each tick has one right world.
var game = world.Game{
	Name: "sum", Setup: "CREATE TABLE n(v); INSERT INTO n VALUES (0)",
	Systems: []world.System{world.Go("add", func(c *world.Ctx) error { return c.Exec("UPDATE n SET v = v + ?", c.Tick()) })},
}

// host feeds a recorder as a session would.
type host struct {
	*testing.T
	*replica.Replica
	folder   *statedir.Folder
	recorder *record.Recorder
}

func newWorld(t *testing.T) *replica.Replica {
	w, err := world.New(t.Context(), game, world.Options{})
	must(t, err)
	r := replica.New(w)
	r.State.Clock.Speed = 1
	return r
}

func open(t *testing.T, dir string) *statedir.Folder {
	folder, err := statedir.Open(dir)
	must(t, err)
	return folder
}

// startIn goes on from a folder, or else starts the game.
func startIn(t *testing.T, folder *statedir.Folder) *host {
	h := &host{T: t, folder: folder}
	paths, err := folder.Recordings()
	must(t, err)
	if len(paths) == 0 {
		h.Replica = newWorld(t)
	} else {
		h.Replica = resume(t, paths...).Replica
	}
	h.State.Epoch++
	h.recorder, err = folder.Record(game.Name, func() {}, func(error) {})
	must(t, err)
	h.recorder.Snapshot(h.Checkpoint(), false)
	return h
}

func resume(t *testing.T, paths ...string) record.Resumed {
	t.Helper()
	resumed, err := record.Resume{Paths: paths, Known: []world.Game{game}}.Run(t.Context())
	must(t, err)
	t.Cleanup(resumed.Close)
	return resumed
}

// play returns once the ticks are on the disk.
func (h *host) play(ticks int) error {
	for range ticks {
		index, tick := h.State.Index, &proto.Tick{}
		must(h, h.Apply(h.Context(), tick, replica.Decide))
		if h.recorder.Entry(tick, index, h.State.Tick) || h.recorder.NeedsNewFile() {
			h.recorder.Snapshot(h.Checkpoint(), true)
		}
	}
	return h.recorder.Flush(h.Context())
}

func (h *host) stop() {
	h.recorder.Close()
	h.Close()
	if h.folder != nil {
		h.folder.Close()
	}
}

func runIn(t *testing.T, folder *statedir.Folder, ticks int) {
	h := startIn(t, folder)
	defer h.stop()
	must(t, h.play(ticks))
}

func names(t *testing.T, dir string) string {
	entries, err := os.ReadDir(dir)
	must(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return strings.Join(names, " ")
}

func write(t *testing.T, dir, name, text string) {
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
}

func recordingsIn(t *testing.T, dir string) []string {
	paths, err := filepath.Glob(filepath.Join(dir, "*.tick"))
	must(t, err)
	return paths
}

// flip changes a bit of a file, some bytes after the last place that has a text.
func flip(t *testing.T, path, text string, after int) {
	data, err := os.ReadFile(path)
	must(t, err)
	data[strings.LastIndex(string(data), text)+after] ^= 1
	must(t, os.WriteFile(path, data, 0o600))
}

func damageLastWorld(t *testing.T, path string) {
	const zstdMagic = "\x28\xb5\x2f\xfd"
	flip(t, path, zstdMagic, 20)
}

func TestAFolderStaysBoundedAndLosesNoTickFromFileToFile(t *testing.T) {
	dir := t.TempDir()
	folder := open(t, dir)
	folder.SetFileBytes(100)
	h := startIn(t, folder)
	for range 20 {
		must(t, h.play(10))
	}
	h.stop()
	testkit.Equal(t, "the folder", names(t, dir), "state-000018.tick state-000019.tick state-000020.tick tickbase.lock")
	testkit.Equal(t, "the tick", resume(t, recordingsIn(t, dir)...).State.Tick, 200)
}

func TestOnlyTheFoldersOwnFilesAreDeleted(t *testing.T) {
	dir := t.TempDir()
	runIn(t, open(t, dir), 1)
	whole, err := os.ReadFile(filepath.Join(dir, "state-000001.tick"))
	must(t, err)
	write(t, dir, "state-000002.tick", "a letter")
	write(t, dir, "state-000003.tick.abcdef.part", "what a killed host left")
	for _, name := range []string{"night.tick", "night.tick.abcdef.part", "state-1.tick", "state-000001.tick.bak"} {
		write(t, dir, name, string(whole))
	}
	for range 4 {
		runIn(t, open(t, dir), 1)
	}
	testkit.Equal(t, "the folder", names(t, dir), "night.tick night.tick.abcdef.part state-000001.tick.bak "+
		"state-000002.tick state-000004.tick state-000005.tick state-000006.tick state-1.tick tickbase.lock")
}

func TestADamagedFirstSnapshotIsReachedThroughTheFileBefore(t *testing.T) {
	for name, run := range map[string]func(dir string){
		"after a restart": func(dir string) {
			runIn(t, open(t, dir), 10)
			runIn(t, open(t, dir), 10)
		},
		"after a rotation": func(dir string) {
			folder := open(t, dir)
			folder.SetFileBytes(100)
			h := startIn(t, folder)
			defer h.stop()
			must(t, h.play(10))
			must(t, h.play(5))
			must(t, h.play(5))
		},
	} {
		dir := t.TempDir()
		run(dir)
		paths := recordingsIn(t, dir)
		damageLastWorld(t, paths[len(paths)-1])

		resumed := resume(t, paths...)
		testkit.Equal(t, name, resumed.State.Tick, 20)
		testkit.Has(t, resumed.Damage, "fails its checksum")
	}
}

func TestADamagedGameRowIsDamageAndNotAnotherGame(t *testing.T) {
	dir := t.TempDir()
	runIn(t, open(t, dir), 10)
	runIn(t, open(t, dir), 10)
	paths := recordingsIn(t, dir)
	flip(t, paths[1], game.Identity(), 3)
	resumed := resume(t, paths...)
	testkit.Equal(t, "the tick", resumed.State.Tick, 20)
	testkit.Has(t, resumed.Damage, paths[1], "its game fails its checksum")
}

func TestASecondHostIsKeptOutUntilTheFirstHasGone(t *testing.T) {
	dir := t.TempDir()
	first := open(t, dir)
	_, err := statedir.Open(dir)
	testkit.ErrorHas(t, err, "in use by another host")
	first.Close()
	open(t, dir).Close()
}

func TestSavesAreBoundedAndOneInUseOrWithOtherFilesStays(t *testing.T) {
	root := t.TempDir()
	start := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	newSave := func() *statedir.Folder {
		folder, err := statedir.NewSave(root, start) // always the same second, as for windows that open together
		must(t, err)
		return folder
	}
	inUse := startIn(t, newSave())
	defer inUse.stop()
	must(t, inUse.play(1))
	annotated := newSave()
	write(t, annotated.Dir, "notes.txt", "mine")
	runIn(t, annotated, 1)
	newSave().Close()
	testkit.Equal(t, "after a start that failed", names(t, root), "2020-01-01-000000 2020-01-01-000001")

	for range 23 {
		runIn(t, newSave(), 1)
	}
	testkit.Equal(t, "folders", len(strings.Fields(names(t, root))), 20+2)
	testkit.Equal(t, "the one in use", statedir.HasWorld(inUse.folder.Dir), true)
	testkit.Equal(t, "the one with another file", names(t, annotated.Dir), "notes.txt")
}

func TestAFolderThatCouldNotBeWrittenIsTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := filepath.Join(t.TempDir(), "state")
		folder := open(t, dir)
		folder.SetFileBytes(100)
		h := startIn(t, folder)
		must(t, h.play(10))
		write(t, dir, "state-000002.tick", "in the way")
		testkit.ErrorHas(t, h.play(10), "state-000002.tick", "exists")
		testkit.ErrorHas(t, h.play(10), "exists")
		time.Sleep(time.Minute)
		must(t, h.play(10))
		h.stop()
		resumed := resume(t, recordingsIn(t, dir)...)
		testkit.Equal(t, "the end", fmt.Sprint(resumed.State.Tick, resumed.Damage), "40")
	})
}
