package world_test

import (
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
)

func gameWithImage(file []byte) world.Game {
	return world.Game{Name: "art", Assets: []asset.Asset{asset.Image("a", "a.png")}, Files: fstest.MapFS{"a.png": {Data: file}}}
}

func imageWidth(game world.Game) int {
	size, _ := game.Assets[0].Frames()
	return size.X
}

func TestAWorldReadsAGoGamesAssets(t *testing.T) {
	game := gameWithImage(testkit.PNG(3, 1))
	w, err := world.New(t.Context(), game, world.Options{})
	testkit.Must(t, err)
	defer w.Close()
	testkit.Equal(t, "in a new world", imageWidth(w.Game()), 3)
	testkit.Equal(t, "in the caller's game", imageWidth(game), 0)

	_, err = w.SetGame(gameWithImage(testkit.PNG(4, 1)))
	testkit.Must(t, err)
	testkit.Equal(t, "after SetGame", imageWidth(w.Game()), 4)
	_, err = w.SetGame(gameWithImage([]byte("no picture")))
	testkit.ErrorHas(t, err, "not a PNG")
	testkit.Equal(t, "after one that failed", imageWidth(w.Game()), 4)

	for _, want := range []int{3, 0} {
		restored, err := world.Restore(t.Context(), game, w.Snapshot(), world.Options{})
		testkit.Must(t, err)
		testkit.Equal(t, "in a restored world", imageWidth(restored.Game()), want)
		restored.Close()
		game.Files = nil // as on a joiner
	}
	_, err = world.New(t.Context(), game, world.Options{})
	testkit.ErrorHas(t, err, `image "a" in "a.png"`, "set Game.Files")
}

func TestANewWorldRefusesBadAssets(t *testing.T) {
	for want, assets := range map[string][]asset.Asset{
		"there is no such file":       {asset.Image("a", "gone.png")},
		"//go:embed must name it":     {asset.Sound("a", "gone.wav")},
		"neither a WAV nor Ogg":       {asset.Sound("a", "a.png")},
		`two images are named "a"`:    {asset.Image("a", "a.png"), asset.Sheet("a", "a.png", 1, 1)},
		"a game has one font":         {asset.Font("a.ttf"), asset.Font("b.ttf")},
		"an asset's name is missing":  {asset.Sound("", "a.wav")},
		"stay beneath it":             {asset.Image("a", "../a.png")},
		"the path has 1025 bytes":     {asset.Image("a", strings.Repeat("a", 1025))},
		"frames of 1 by -1: use 1 to": {asset.Sheet("a", "a.png", 1, -1)},
		"make it with asset.Image":    {{Kind: 7, Name: "a", File: "a.png"}},
	} {
		game := gameWithImage(testkit.PNG(1, 1))
		game.Assets = assets
		_, err := world.New(t.Context(), game, world.Options{})
		testkit.ErrorHas(t, err, want)
	}
}

func TestAGameMayDeclareOnlySoManyAssets(t *testing.T) {
	game := world.Game{Name: "art"}
	for i := range asset.MaxAssets + 1 {
		game.Assets = append(game.Assets, asset.Image(strconv.Itoa(i), "a.png"))
	}
	testkit.ErrorHas(t, game.Validate(), "at most 4096 assets")
	game.Assets = game.Assets[1:]
	testkit.Must(t, game.Validate())
}
