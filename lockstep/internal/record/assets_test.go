package record_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/gamelookup"
	"github.com/tickbase/tickbase/lockstep/internal/manifest"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

// sky takes two parts.
var sky = testkit.NoisePNG(0, 800)

// builtIn has not read its assets.
func builtIn(t *testing.T, directives string, files fstest.MapFS) world.Game {
	files["g.sql"] = &fstest.MapFile{Data: []byte(directives + "\n-- @setup\nCREATE TABLE n(v);")}
	game, err := gamefile.LoadFS(files, "g.sql")
	testkit.Must(t, err)
	return game
}

const skyAndShip = "-- @image sky sky.png\n-- @image ship ship.png"

func painted(t *testing.T, ship byte) world.Game {
	files := fstest.MapFS{"sky.png": {Data: sky}, "ship.png": {Data: testkit.NoisePNG(ship, 8)}}
	game, err := builtIn(t, fmt.Sprint(skyAndShip, "\n-- ship number ", ship), files).ReadAssets()
	testkit.Must(t, err)
	return game
}

// repainted has ticks 0 to 30. The ship is another from tick 10, and as before from tick 20.
func repainted(t *testing.T) *session {
	s := newSessionOf(t, painted(t, 1))
	s.recorder.Snapshot(s.host.Checkpoint(), false)
	s.log(&proto.Join{Player: 1, Name: "ada", Run: 1})
	for _, ship := range []byte{2, 1} {
		s.play(10)
		_, err := s.host.World.SetGame(painted(t, ship))
		testkit.Must(t, err)
		s.log(&proto.Upgrade{Hash: s.host.State.Hash})
		s.recorder.Snapshot(s.host.Checkpoint(), false)
	}
	s.play(10)
	s.recorder.Close()
	return s
}

func hasAssetsOf(t *testing.T, got, want world.Game) {
	t.Helper()
	testkit.Equal(t, "assets", manifest.Encode(got.Assets), manifest.Encode(want.Assets))
}

func TestARecordingKeepsEachAssetOnceAndShowsEachTickWithItsOwn(t *testing.T) {
	s := repainted(t)
	info, err := os.Stat(s.path)
	testkit.Must(t, err)
	testkit.Equal(t, "the skies that fit in the file", info.Size()/int64(len(sky)), 1)
	file := s.open()
	testkit.Must(t, file.CheckAssets())
	first, err := file.Game(nil, false)
	testkit.Must(t, err)
	for tick, ship := range map[int64]byte{5: 1, 15: 2, 25: 1} {
		player, err := file.Seek(t.Context(), first, tick)
		testkit.Must(t, err)
		hasAssetsOf(t, player.World.Game(), painted(t, ship))
		player.Close()
		resumed, err := s.resume(&tick)
		testkit.Must(t, err)
		hasAssetsOf(t, resumed.World.Game(), painted(t, ship))
	}
}

func TestADamagedAssetLosesNoWorldAndAnOlderRecordingMendsIt(t *testing.T) {
	for change, says := range map[string]string{
		"UPDATE part SET checksum = 0 WHERE id = 2":  "fails its checksum",
		"DELETE FROM asset WHERE parts = 2":          "is missing",
		"UPDATE asset SET parts = 1 WHERE parts = 2": "does not match its checksum",
	} {
		t.Run(change, func(t *testing.T) {
			s := repainted(t)
			s.change(change)
			file := s.open()
			testkit.ErrorHas(t, file.CheckAssets(), "damaged", "sky.png", says)
			shown, err := file.Game(nil, false)
			testkit.Must(t, err)
			testkit.Equal(t, "a replay has the ship", shown.Assets[1].Content != nil, true)

			resumed, err := s.resume(nil)
			testkit.Must(t, err)
			testkit.Equal(t, "the hash", resumed.State.Hash, s.hashes[30])
			testkit.Equal(t, "only the sky is lost", slices.Equal(resumed.LostAssets, []string{"sky.png"}), true)

			older := filepath.Join(t.TempDir(), "older.tick")
			testkit.Must(t, record.Save(older, s.host.Checkpoint(), nil))
			mended, err := record.Resume{Paths: []string{older, s.path}}.Run(t.Context())
			testkit.Must(t, err)
			defer mended.Close()
			hasAssetsOf(t, mended.World.Game(), painted(t, 1))
			testkit.Equal(t, "lost assets", len(mended.LostAssets), 0)
		})
	}
}

func TestARecordingOfABuiltInGameWithOtherAssetsResumesWithItsOwn(t *testing.T) {
	s := repainted(t)
	for _, directives := range []string{"-- @image sky sky.png", "-- @image ship boat.png"} {
		files := fstest.MapFS{"sky.png": {Data: testkit.NoisePNG(5, 8)}, "boat.png": {Data: testkit.NoisePNG(6, 8)}}
		resumed, err := record.Resume{Paths: []string{s.path}, Known: []world.Game{builtIn(t, directives, files)}}.Run(t.Context())
		testkit.Must(t, err)
		defer resumed.Close()
		hasAssetsOf(t, resumed.World.Game(), painted(t, 1))
	}
}

func TestABuiltInGameThatWasNamedShowsARecordingWithItsOwnAssets(t *testing.T) {
	named := builtIn(t, skyAndShip, fstest.MapFS{"sky.png": {Data: sky}, "ship.png": {Data: testkit.NoisePNG(7, 8)}})
	file := repainted(t).open()
	game, err := file.Game([]world.Game{gamelookup.Pin(named)}, false)
	testkit.Must(t, err)
	player, err := file.Seek(t.Context(), game, 15)
	testkit.Must(t, err)
	defer player.Close()
	hasAssetsOf(t, player.World.Game(), painted(t, 7))
}

func TestAResumeWithoutTheWorldOfAReloadStillHasItsGame(t *testing.T) {
	s := repainted(t)
	s.change("UPDATE part SET checksum = 0 WHERE id = (SELECT first_part FROM snapshot WHERE id = 2)")
	resumed, err := s.resume(new(int64(15)))
	testkit.Must(t, err)
	testkit.Equal(t, "the source", resumed.World.Game().Source, painted(t, 2).Source)
	hasAssetsOf(t, resumed.World.Game(), painted(t, 2))
}

func TestAReplayShowsNoEarlierPictureInPlaceOfADamagedOne(t *testing.T) {
	s := repainted(t)
	s.change(fmt.Sprintf("DELETE FROM asset WHERE sum = x'%x'", painted(t, 2).Assets[1].Content.Sum()))
	file := s.open()
	game, err := file.Game(nil, false)
	testkit.Must(t, err)
	player, err := file.Seek(t.Context(), game, 15)
	testkit.Must(t, err)
	defer player.Close()
	testkit.Equal(t, "it has a ship", player.World.Game().Assets[1].Content != nil, false)
}
