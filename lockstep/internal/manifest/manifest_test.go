package manifest_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/manifest"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
)

var picture = testkit.NoisePNG(1, 8)

func line(kind asset.Kind, size int, file []byte) string {
	return fmt.Sprintf("%d \"a \\\"b\\\"\" \"é/c d.png\" 4 2 %d %x\n", kind, size, sha256.Sum256(file))
}

func decodeOne(t *testing.T, text string) manifest.Item {
	items, err := manifest.Decode(text)
	testkit.Must(t, err)
	return items[0]
}

func TestAListKeepsItsTextAndLeavesOutWhatHasNoContent(t *testing.T) {
	declared := asset.Sheet(`a "b"`, "é/c d.png", 4, 2)
	sheet, err := declared.WithContent(picture)
	testkit.Must(t, err)
	text := manifest.Encode([]asset.Asset{sheet, asset.Font("f.ttf")})
	testkit.Equal(t, "the text", text, line(asset.KindImage, len(picture), picture))
	testkit.Equal(t, "the item", decodeOne(t, text), manifest.Item{Asset: declared, Sum: sheet.Content.Sum(), Size: len(picture)})
}

func TestAListThatIsBadOrTooLargeIsRefused(t *testing.T) {
	for says, text := range map[string]string{
		"cannot be read":      `0 "a" "b" 0 0 1 abcd` + "\n",
		"has -1 bytes":        line(0, -1, nil),
		"the limit is 64 MiB": line(0, asset.MaxFileBytes+1, nil),
		"256 MiB":             strings.Repeat(line(0, asset.MaxFileBytes, nil), 5),
		"4096 files":          strings.Repeat(line(0, 1, nil), asset.MaxAssets+1),
	} {
		_, err := manifest.Decode(text)
		testkit.ErrorHas(t, err, says)
		testkit.Equal(t, "is malformed", errors.Is(err, proto.ErrMalformed), true)
	}
}

func TestAnItemTakesOnlyItsOwnFileAndOnlyAGoodOne(t *testing.T) {
	_, err := decodeOne(t, line(asset.KindImage, len(picture), picture)).WithContent(testkit.NoisePNG(2, 8))
	testkit.ErrorHas(t, err, "c d.png", "does not match its checksum")
	_, err = decodeOne(t, line(asset.KindImage, 4, []byte("junk"))).WithContent([]byte("junk"))
	testkit.ErrorHas(t, err, "c d.png")
	testkit.Equal(t, "the very file is called another", strings.Contains(err.Error(), "checksum"), false)
	_, err = decodeOne(t, line(asset.KindImage, len(picture), picture)).WithContent(make([]byte, len(picture)))
	testkit.ErrorHas(t, err, "c d.png", "does not match its checksum")
}

func TestAFileThatWasCheckedAsOneKindDoesNotServeAsAnother(t *testing.T) {
	image, err := asset.Image("a", "a.png").WithContent(picture)
	testkit.Must(t, err)
	shelf := manifest.NewShelf(world.Game{}, []manifest.Item{decodeOne(t, line(asset.KindFont, len(picture), picture))}, false)
	shelf.Take(image)
	testkit.Equal(t, "the shelf is full", shelf.Full(), false)
}

func TestAKnownImageCannotBeGivenFramesThatItLacks(t *testing.T) {
	small := testkit.NoisePNG(1, 2)
	image, err := asset.Image("a", "a.png").WithContent(small)
	testkit.Must(t, err)
	game := world.Game{Name: "g", Assets: []asset.Asset{image}}
	shelf := manifest.NewShelf(game, []manifest.Item{decodeOne(t, line(asset.KindImage, len(small), small))}, false)
	testkit.ErrorHas(t, shelf.Equip(game).Validate(), "frames of 4 by 2")
}
