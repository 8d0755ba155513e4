package asset

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"io"
	"slices"
	"testing"
	"testing/fstest"

	"golang.org/x/image/font/gofont/goregular"

	"github.com/tickbase/tickbase/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

var (
	anImage = Image("a", "a.png")
	aSound  = Sound("a", "a.wav")
	aFont   = Font("a.ttf")
)

func with(t *testing.T, a Asset, data []byte) Asset {
	t.Helper()
	a, err := a.WithContent(data)
	testkit.Must(t, err)
	return a
}

// changed is a copy of data with some bytes replaced.
func changed(data []byte, at int, to ...byte) []byte {
	data = slices.Clone(data)
	copy(data[at:], to)
	return data
}

// pngClaiming has a valid header, and the pixels of a far smaller image.
func pngClaiming(width, height uint32) []byte {
	data := testkit.PNG(1, 1)
	binary.BigEndian.PutUint32(data[16:], width)
	binary.BigEndian.PutUint32(data[20:], height)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	return data
}

func TestASheetIsCutIntoFrames(t *testing.T) {
	sheet := with(t, Sheet("a", "a.png", 8, 4), testkit.PNG(24, 8))
	size, count := sheet.Frames()
	testkit.Equal(t, "size", size, image.Pt(8, 4))
	testkit.Equal(t, "frames", count, 6)
	decoded, err := sheet.DecodeImage()
	testkit.Must(t, err)
	testkit.Equal(t, "pixels", decoded.Bounds().Size(), image.Pt(24, 8))
}

func TestABadFileIsRefusedWithItsCause(t *testing.T) {
	picture, font := testkit.PNG(24, 8), goregular.TTF
	with(t, anImage, picture) // having passed as one thing excuses nothing as another
	glyphTable := bytes.Index(font, []byte("glyf"))
	unitsPerEm := int(binary.BigEndian.Uint32(font[bytes.Index(font, []byte("head"))+8:])) + 18
	firstGlyphsRight := int(binary.BigEndian.Uint32(font[glyphTable+8:])) + 6
	for _, c := range []struct {
		asset Asset
		data  []byte
		want  string
	}{
		{anImage, nil, `image "a" in "a.png": the file is empty`},
		{anImage, make([]byte, MaxFileBytes+1), "over 64 MiB"},
		{anImage, []byte("\xff\xd8\xff\xe0 JFIF"), "not a PNG"},
		{anImage, changed(picture, len(picture)-20, 0xAA), "damaged"},
		{anImage, pngClaiming(MaxSide+1, 1), "8193 by 1 pixels: the limit is 8192 a side"},
		{anImage, pngClaiming(MaxSide, MaxSide), "8192 by 8192 pixels"},
		{anImage, pngClaiming(100, 100), "damaged"},
		{Sheet("a", "a.png", 10, 8), picture, "frames of 10 by 8 do not fit its 24 by 8 pixels"},
		{Sheet("a", "a.png", 8, 16), picture, "do not fit"},
		{Sheet("a", "a.png", 8, 0), picture, "do not fit"},
		{aSound, picture, `sound "a" in "a.wav": the file is neither a WAV nor Ogg Vorbis`},
		{aFont, picture, `font "a.ttf": the file is not a TrueType or OpenType font`},
		{aFont, []byte("ttcf\x00\x01"), "a collection of fonts"},
		{aFont, changed(font, glyphTable+12, 0xFF), "cut short"},
		{aFont, changed(font, glyphTable+12, 0, 0, 0, 1), "damaged"},
		{aFont, changed(font, glyphTable, 'x'), "damaged"},
		{aFont, changed(font, unitsPerEm, 0, 16), "times as large as the text"},
		{aFont, changed(font, firstGlyphsRight, 0x7F, 0xFF), "glyph 0 is over 8 times as large"},
		{Asset{Kind: 9}, picture, "kind is unknown"},
	} {
		_, err := c.asset.WithContent(c.data)
		testkit.ErrorHas(t, err, c.want)
	}
}

func TestAFontIsOpenedWithoutItsPictures(t *testing.T) {
	spareTable := bytes.Index(goregular.TTF, []byte("gasp"))
	for _, name := range []string{"CBDT", "EBDT", "bdat", "sbix", "SVG ", "COLR"} {
		data := changed(goregular.TTF, spareTable, []byte(name)...)
		a := with(t, aFont, data)
		opened, err := io.ReadAll(a.OpenFont())
		testkit.Must(t, err)
		testkit.Equal(t, "all but "+name+" is kept", bytes.Equal(opened, changed(data, spareTable, []byte("none")...)), true)
		testkit.Equal(t, "the file's own table", string(a.Content.Bytes()[spareTable:][:4]), name)
	}
}

func TestAFileThatIsCutAnywhereIsRefused(t *testing.T) {
	for _, c := range []struct {
		asset Asset
		data  []byte
	}{
		{anImage, testkit.PNG(24, 8)},
		{aSound, wav(wavInteger, 1, 2, make([]byte, 100))},
		{aSound, tonesOgg},
		{aFont, goregular.TTF},
	} {
		with(t, c.asset, c.data)
		for n := 0; n < len(c.data); n += 1 + len(c.data)/500 {
			if _, err := c.asset.WithContent(c.data[:n]); err == nil {
				t.Fatalf("%v passed with %d of its %d bytes", c.asset, n, len(c.data))
			}
		}
	}
}

func TestAFileIsDecodedOnlyTheFirstTime(t *testing.T) {
	with(t, aFont, goregular.TTF)
	if allocations := testing.AllocsPerRun(5, func() { with(t, aFont, goregular.TTF) }); allocations > 5 {
		t.Errorf("checking it again allocates %v times", allocations)
	}
}

func TestAGameHasLimitsOnAllItsFiles(t *testing.T) {
	for want, c := range map[string]struct {
		content *Content
		fit     int
	}{
		"at most 4096 assets": {nil, MaxAssets},
		"256 MiB in all":      {&Content{data: make([]byte, 1<<20)}, 256},
		"pixels in all":       {with(t, anImage, testkit.PNG(512, 256)).Content, 1024},
		"samples in all":      {with(t, aSound, wav(wavInteger, 2, 1, make([]byte, 1<<20))).Content, 1024},
	} {
		if want == "samples in all" {
			c.content.data = nil // as if it were packed far better
		}
		var total Total
		for range c.fit {
			testkit.Must(t, total.Add(Asset{Content: c.content}))
		}
		testkit.ErrorHas(t, total.Add(Asset{Content: c.content}), want)
	}
}

func TestAssetsAreTheSameByTheirContent(t *testing.T) {
	files := fstest.MapFS{"a.png": {Data: testkit.PNG(2, 2)}}
	read := func(a Asset) []Asset {
		a, err := a.Read(files)
		testkit.Must(t, err)
		return []Asset{a}
	}
	before := read(anImage)
	testkit.Equal(t, "read again", Same(before, read(anImage)), true)
	testkit.Equal(t, "as a sheet", Same(before, read(Sheet("a", "a.png", 1, 1))), false)
	testkit.Equal(t, "without content", Same(before, []Asset{anImage}), false)
	files["a.png"].Data = testkit.PNG(3, 3)
	testkit.Equal(t, "changed", Same(before, read(anImage)), false)
}

func FuzzFile(f *testing.F) {
	f.Add(uint8(KindImage), testkit.PNG(3, 2))
	f.Add(uint8(KindSound), wav(wavInteger, 2, 3, make([]byte, 12)))
	f.Add(uint8(KindSound), tonesOgg)
	f.Add(uint8(KindFont), goregular.TTF)
	f.Fuzz(func(t *testing.T, kind uint8, data []byte) {
		a, err := Asset{Kind: Kind(kind)}.WithContent(withOggChecksums(data))
		if err != nil {
			return
		}
		if a.Kind == KindImage {
			_, err := a.DecodeImage()
			testkit.Must(t, err)
		}
		if a.Kind == KindSound {
			stream, err := a.OpenSound()
			testkit.Must(t, err)
			heard := make([]Stereo, minRate)
			if _, err := stream.Read(heard); !errors.Is(err, io.EOF) {
				testkit.Must(t, err)
			}
			for _, moment := range heard {
				testkit.Equal(t, "it is in range", max(moment[0], -moment[0], moment[1], -moment[1]) <= 1, true)
			}
		}
	})
}
