package commands_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

func TestAStockClientGetsAGamesAssetsOnceAndRecordingsKeepThem(t *testing.T) {
	m := newMachine(t)
	ship, repainted := testkit.NoisePNG(1, 300), testkit.NoisePNG(2, 300)
	m.WriteFile("g/space.sql", "-- @game space\n-- @image ship art/ship.png\n-- @draw\nSELECT 'sprite' AS shape, 'ship' AS image;\n")
	m.WriteFile("g/art/ship.png", string(ship))
	cached := func(dir string, file []byte) os.FileInfo {
		t.Helper()
		info, err := os.Stat(filepath.Join(m.Dir, dir, fmt.Sprintf("%x", sha256.Sum256(file))))
		must(t, err)
		return info
	}
	host, invite := m.Host("--game", "g/space.sql", "--reload", "--state", "kept")
	ada := m.Client(invite, "--cache", "shared", "--record", "ada.tick")
	downloaded := cached("shared", ship)
	bob := m.Client(invite, "--cache", "shared")
	testkit.Equal(t, "the second join has replaced no file", os.SameFile(downloaded, cached("shared", ship)), true)

	saveAsAnEditor(t, m, "g/art/ship.png", string(repainted))
	ada.Await("event=reloaded")
	bob.Await("event=reloaded")
	cached("shared", repainted)
	testkit.Equal(t, "the host's exit status", host.Say("quit").Exit(), 0)
	testkit.Equal(t, "her exit status", ada.Exit(), 0)

	must(t, os.RemoveAll(filepath.Join(m.Dir, "g")))
	m.Check(0, "replay", "ada.tick")
	m.Check(0, "sql", "ada.tick", "SELECT tick FROM time")
	for i, from := range [][]string{{"--resume", "ada.tick"}, {"--state", "kept"}} {
		_, invite := m.Host(from...)
		dir := fmt.Sprint("fresh", i)
		m.Client(invite, "--cache", dir)
		cached(dir, repainted)
	}
}
