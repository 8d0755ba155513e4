package record_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/manifest"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

// sky takes two parts.
var sky = testkit.NoisePNG(0, 800)

func painted(t *testing.T, ship byte) world.Game {
	game, err := gamefile.Parse("g.sql", []byte("-- @image sky sky.png\n-- @image ship ship.png\n-- @setup\nCREATE TABLE n(v);"))
	testkit.Must(t, err)
	game.Files = fstest.MapFS{"sky.png": {Data: sky}, "ship.png": {Data: testkit.NoisePNG(ship, 8)}}
	game, err = game.ReadAssets()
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
