package gamelookup_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
	"github.com/tickbase/tickbase/world/gamefile"
)

const (
	bare = "-- @game ring\n-- @setup\nCREATE TABLE ring(r);\n"
	// dressed has the same rules, and sets every other field that a file can.
	dressed = `-- @size 10 20
-- @map 30 40
-- @hide bars
-- @predict
-- @control host
-- @players 2 3
-- @bind X dash
-- @image ship ship.png
` + bare + `-- @draw
SELECT 'rect' AS shape;
-- @bot
SELECT 'dash' AS action;
-- @assert small
SELECT r FROM ring WHERE r > 9;
-- @local
CREATE TABLE chosen(id);
-- @ui choose
DELETE FROM chosen;
-- @frame
DELETE FROM chosen;
-- @audio
SELECT 'boom' AS sound WHERE false;
`
)

// notMerged are the rules, which both games have, and what comes from one side alone.
var notMerged = []string{
	"Name", "Version", "Hz", "Pointer", "Setup", "Data", "Systems", "Migrations", "Tests", "File", "Source", "Origins", "Init", "Files",
}

func parse(t *testing.T, source string) world.Game {
	game, err := gamefile.Parse("ring.sql", []byte(source))
	testkit.Must(t, err)
	return game
}

func TestEveryFieldOfAGameComesFromTheOfferUnlessGoCodeHasSetIt(t *testing.T) {
	full := reflect.ValueOf(parse(t, dressed))
	for field := range reflect.TypeFor[world.Game]().Fields() {
		if slices.Contains(notMerged, field.Name) {
			continue
		}
		want := full.FieldByIndex(field.Index)
		if want.IsZero() {
			t.Errorf("Game.%s is new: carry it in withOfferedSource and set it in dressed, or list it in notMerged", field.Name)
			continue
		}
		of := func(game world.Game) any { return reflect.ValueOf(game).FieldByIndex(field.Index).Interface() }
		same(t, field.Name+" of the host's file", of(find(t, parse(t, dressed), parse(t, bare), false)), want.Interface())

		setInGo := parse(t, dressed)
		setInGo.Source = bare
		same(t, field.Name+" set in Go", of(find(t, parse(t, bare+"-- a remark\n"), setInGo, false)), want.Interface())
	}
}

func TestAGoGameKeepsTheAssetsThatItAddedAndLosesThoseThatTheHostsFileHasDropped(t *testing.T) {
	own := parse(t, dressed)
	own.Assets = append(own.Assets, asset.Image("logo", "logo.png"))
	own.Files = fstest.MapFS{"ship.png": {Data: testkit.NoisePNG(1, 4)}, "logo.png": {Data: testkit.NoisePNG(2, 4)}}
	logo, err := own.Assets[1].Read(own.Files)
	testkit.Must(t, err)
	hosts := parse(t, strings.Replace(dressed, "ship ship.png", "rock rock.png", 1))
	got, err := find(t, hosts, own, false).ReadAssets() // which must not look for the host's among its own files
	testkit.Must(t, err)
	same(t, "assets", got.Assets, append(hosts.Assets, logo))
}
