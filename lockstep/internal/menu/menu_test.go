package menu_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
	"github.com/tickbase/tickbase/world"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestSettingsComeBackAndAreTheUsersAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tickbase", "menu.json")
	first, err := menu.ReadSettings(path)
	testkit.Must(t, err)
	testkit.Equal(t, "there is a name to start with", first.Name != "", true)
	testkit.Equal(t, "what is on at first", first, menu.Settings{Name: first.Name, Audience: menu.Invited})

	chosen := menu.Settings{Name: "小明", Game: "sumo", Bots: 2, Audience: menu.OnlyMe, Relay: "relay.example:3478", RelaySecret: "hush"}
	testkit.Must(t, first.Write(path))
	testkit.Must(t, os.Chmod(path, 0o644))
	testkit.Must(t, chosen.Write(path))
	read, err := menu.ReadSettings(path)
	testkit.Must(t, err)
	testkit.Equal(t, "the settings", read, chosen)
	info, err := os.Stat(path)
	testkit.Must(t, err)
	if runtime.GOOS != "windows" {
		testkit.Equal(t, "the file's mode", info.Mode().Perm(), 0o600)
	}
}

func TestDamagedSettingsAreKeptAside(t *testing.T) {
	for _, text := range []string{`{"name": "ada", "map_port": true`, `{"map_port": true, "who": "all"}`, `{"bots": "two"}`} {
		path := filepath.Join(t.TempDir(), "menu.json")
		testkit.Must(t, os.WriteFile(path, []byte(text), 0o600))
		read, err := menu.ReadSettings(path)
		testkit.ErrorHas(t, err, "damaged", path+".damaged")
		testkit.Equal(t, "the settings", read, menu.DefaultSettings())
		kept, err := os.ReadFile(path + ".damaged")
		testkit.Must(t, err)
		testkit.Equal(t, "the file", string(kept), text)
	}
}

func TestSavesAreListedNewestFirst(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "saves")
	none, err := menu.ListSaves(t.Context(), dir)
	testkit.Must(t, err)
	testkit.Equal(t, "saves without a folder", len(none), 0)

	session, err := lockstep.Host(t.Context(), world.Game{Name: "tally"}, lockstep.Options{Autosave: dir, Speed: 64, Ticks: 30})
	testkit.Must(t, err)
	testkit.Must(t, session.Wait(t.Context()))
	noon := time.Date(2020, 1, 2, 12, 0, 0, 0, time.UTC)
	for range 2 { // within one second
		tick, err := menu.SaveSession(t.Context(), session, dir, noon)
		testkit.Must(t, err)
		testkit.Equal(t, "the tick", tick, 30)
	}
	for _, name := range []string{"torn.tick", "notes.txt"} {
		testkit.Must(t, os.WriteFile(filepath.Join(dir, name), []byte("no recording"), 0o600))
	}
	for i, name := range []string{"2020-01-02-120000.tick", "torn.tick", "2020-01-02-120000-2.tick"} {
		testkit.Must(t, os.Chtimes(filepath.Join(dir, name), noon, noon.Add(time.Duration(i)*time.Hour)))
	}

	saves, err := menu.ListSaves(t.Context(), dir)
	testkit.Must(t, err)
	var got string
	for _, s := range saves {
		got += fmt.Sprintln(filepath.Base(s.Path), s.Automatic, s.Game, s.Tick, s.Err != nil)
	}
	testkit.Equal(t, "the list", got, `state-000001.tick true tally 30 false
2020-01-02-120000-2.tick false tally 30 false
torn.tick false  0 true
2020-01-02-120000.tick false tally 30 false
`)
}

func TestLoadingTheOldestAutosaveDoesNotPushItOut(t *testing.T) {
	dir := t.TempDir()
	host := func(load string) []menu.Save {
		session, err := lockstep.Host(t.Context(), world.Game{Name: "tally"}, lockstep.Options{Autosave: dir, Resume: load})
		testkit.Must(t, err)
		testkit.Must(t, session.Close())
		saves, err := menu.ListSaves(t.Context(), dir)
		testkit.Must(t, err)
		return saves
	}
	const kept = 20
	oldest := host("")[0].Path
	for range kept - 1 {
		host("")
	}
	testkit.Equal(t, "autosaves", len(host(oldest)), kept)
	_, err := os.Stat(oldest)
	testkit.Must(t, err)
}
