package gamefile_test

import (
	"fmt"
	"os"
	"testing"

	"golang.org/x/image/font/gofont/goregular"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world/asset"
	"github.com/tickbase/tickbase/world/gamefile"
)

func folderWithAssets(t *testing.T, directives string) {
	folder(t, map[string]string{
		"main.sql":           "-- @game art\n-- @include art/list.sql",
		"art/list.sql":       directives,
		"art/my units 2.png": string(testkit.PNG(32, 8)),
		"a.png":              string(testkit.PNG(4, 4)),
		"a.wav":              string(testkit.WAV(8000, 10, func(float64) float64 { return 0 })),
		"a.ttf":              string(goregular.TTF),
	})
}

func TestLoadReadsAssetsAndParseOnlyDeclaresThem(t *testing.T) {
	folderWithAssets(t, "-- @image units art\\my units 2.png 16 8 -- a remark\n-- @image a \"./a.png\"\n-- @sound a a.wav\n-- @font a.ttf")
	declared := []asset.Asset{
		asset.Sheet("units", "art/my units 2.png", 16, 8), asset.Image("a", "a.png"), asset.Sound("a", "a.wav"), asset.Font("a.ttf"),
	}
	game, err := gamefile.Load("g/main.sql")
	testkit.Must(t, err)
	testkit.Equal(t, "assets", len(game.Assets), len(declared))
	for _, a := range game.Assets {
		file, err := os.ReadFile("g/" + a.File)
		testkit.Must(t, err)
		testkit.Equal(t, a.File+" is read", string(a.Content.Bytes()) == string(file), true)
	}
	embedded, err := gamefile.LoadFS(os.DirFS("."), "g/main.sql")
	testkit.Must(t, err)
	testkit.Equal(t, "they wait to be read", asset.Same(embedded.Assets, declared), true)
	embedded, err = embedded.ReadAssets()
	testkit.Must(t, err)
	testkit.Equal(t, "a file system gives the same", asset.Same(embedded.Assets, game.Assets), true)

	sent, err := gamefile.Parse("main.sql", []byte(game.Source))
	testkit.Must(t, err)
	testkit.Equal(t, "a joiner has only their names", asset.Same(sent.Assets, declared), true)
	bare, err := gamefile.Parse("main.sql", []byte("-- @game art"))
	testkit.Must(t, err)
	testkit.Equal(t, "identity", game.Identity(), bare.Identity())
}

func TestABadAssetNamesItsFileItsLineAndItsCause(t *testing.T) {
	for directive, want := range map[string]string{
		"@image b gone.png":      `image "b" in "gone.png": there is no such file`,
		"@image b a.png 4x4":     `the form is "-- @image NAME FILE [W H]"`,
		"@image b art":           "that is not a file",
		"@image b a.wav":         "not a PNG",
		"@image b a.png 3 3":     "frames of 3 by 3 do not fit",
		"@image b a.png 0 4":     "0 is out of range",
		"@image b a.png 4":       `write "-- @image NAME FILE [W H]"`,
		"@image b 4 4":           `write "-- @image NAME FILE [W H]"`,
		"@image a.png":           `write "-- @image NAME FILE [W H]"`,
		"@image a a.png":         "@image a is repeated: the first is on line 1",
		"@font a.ttf":            "@font is repeated: the first is on line 2",
		"@font":                  `write "-- @font FILE"`,
		"@sound b huge.wav":      "over 64 MiB",
		"@sound b ../beside.wav": "stay beneath it",
		`@sound b C:\a.wav`:      "stay beneath it",
		"@sound b link.wav":      "escapes",
	} {
		t.Run(directive, func(t *testing.T) {
			folderWithAssets(t, "-- @image a a.png\n-- @font a.ttf\n-- "+directive)
			testkit.Must(t, os.Rename("g/a.wav", "beside.wav"))
			testkit.Must(t, os.Symlink("../beside.wav", "g/link.wav"))
			testkit.Must(t, os.WriteFile("g/a.wav", []byte("RIFF"), 0o600))
			testkit.Must(t, os.WriteFile("g/huge.wav", nil, 0o600))
			testkit.Must(t, os.Truncate("g/huge.wav", asset.MaxFileBytes+1))
			_, err := gamefile.Load("g/main.sql")
			testkit.ErrorHas(t, err, "g/art/list.sql:3: ", want)
		})
	}
}

func TestFilesListsAssetsAlsoOfAGameWithFaults(t *testing.T) {
	folderWithAssets(t, "-- @image a gone.png\n-- @sound a a.wav\n-- @nonsense")
	testkit.Equal(t, "files", fmt.Sprint(gamefile.Files("g/main.sql")), "[g/main.sql g/art/list.sql g/gone.png g/a.wav]")
}

func TestLintTellsAnAssetFromProse(t *testing.T) {
	game, err := gamefile.Parse("a.sql", []byte("-- @game a\n-- sound the alarm.\n-- font sizes\n-- sound shot shot.wav"))
	testkit.Must(t, err)
	const want = `[a.sql:4: "-- sound shot shot.wav" is only a comment: for the directive, write "-- @sound shot shot.wav"]`
	testkit.Equal(t, "warnings", fmt.Sprint(gamefile.Lint(game)), want)
}
