package asset

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

// tonesOgg is half a second at 22,050 Hz and half volume: 440 Hz on the left, and 660 on the right. oggenc made it.
//
//go:embed testdata/tones.ogg
var tonesOgg []byte

func wav(encoding, channels, sampleBytes int, samples []byte) []byte {
	return wavOf(testkit.WAVFormat(encoding, channels, 8000, sampleBytes), samples)
}

func wavOf(format, samples []byte) []byte {
	return testkit.RIFF(testkit.Chunk("fmt ", format), testkit.Chunk("data", samples))
}

// withOggChecksums lets a change to an Ogg reach the decoder.
func withOggChecksums(data []byte) []byte {
	data = slices.Clone(data)
	for page, rest, err := cutOggPage(data); err == nil; page, rest, err = cutOggPage(rest) {
		littleEndian.PutUint32(page.head[oggChecksumAt:], page.checksum())
	}
	return data
}

// decode also checks that a sound is the same after a rewind.
func decode(t *testing.T, data []byte) (heard []Stereo, rate int) {
	t.Helper()
	stream, err := with(t, aSound, data).OpenSound()
	testkit.Must(t, err)
	var passes [2][]Stereo
	for i := range passes {
		for err = nil; err == nil; {
			var some [100]Stereo
			var n int
			n, err = stream.Read(some[:])
			passes[i] = append(passes[i], some[:n]...)
		}
		testkit.Equal(t, "it ended well", errors.Is(err, io.EOF), true)
		stream.Rewind()
	}
	testkit.Equal(t, "it is the same after a rewind", slices.Equal(passes[0], passes[1]), true)
	return passes[0], stream.Rate()
}

func TestEveryKindOfWAVGivesItsSamples(t *testing.T) {
	const mono, stereo = "[[0.5 0.5] [-0.25 -0.25]]", "[[0.5 -0.25]]"
	words, floats := []byte{0, 0x40, 0, 0xE0}, []byte{0, 0, 0, 0x3F, 0, 0, 0x80, 0xBE}
	extensible := append(testkit.WAVFormat(wavExtensible, 2, 8000, 4), changed(make([]byte, 24), 8, wavFloat)...)
	format, data := testkit.Chunk("fmt ", testkit.WAVFormat(wavInteger, 2, 8000, 2)), testkit.Chunk("data", words)
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"8 bits":       {wav(wavInteger, 1, 1, []byte{192, 96}), mono},
		"16 bits":      {wav(wavInteger, 2, 2, words), stereo},
		"24 bits":      {wav(wavInteger, 1, 3, []byte{0, 0, 0x40, 0, 0, 0xE0}), mono},
		"32 bits":      {wav(wavInteger, 2, 4, []byte{0, 0, 0, 0x40, 0, 0, 0, 0xE0}), stereo},
		"floats":       {wav(wavFloat, 1, 4, floats), mono},
		"doubles":      {wav(wavFloat, 1, 8, littleEndian.AppendUint64(nil, math.Float64bits(0.5))), "[[0.5 0.5]]"},
		"extensible":   {wavOf(extensible, floats), stereo},
		"other chunks": {testkit.RIFF(testkit.Chunk("JUNK", []byte("odd")), format, data, []byte("LIST and a broken one")), stereo},
		"data first":   {testkit.RIFF(data, format), stereo},
		"from a pipe":  {testkit.RIFF(format, changed(data, 4, 0xFF, 0xFF, 0xFF, 0xFF)), stereo},
		"a stray byte": {wav(wavInteger, 2, 2, append(words, 1)), stereo},
		"NaN and Inf":  {wav(wavFloat, 2, 4, []byte{0, 0, 0xC0, 0x7F, 0, 0, 0x80, 0xFF}), "[[0 -1]]"},
	} {
		heard, rate := decode(t, c.file)
		testkit.Equal(t, name, fmt.Sprint(heard), c.want)
		testkit.Equal(t, "rate", rate, 8000)
	}
}

func TestAnOggGivesItsTonesAndItsExactLength(t *testing.T) {
	heard, rate := decode(t, append(slices.Clone(tonesOgg), "TAG of a music player"...))
	testkit.Equal(t, "rate", rate, 22050)
	testkit.Equal(t, "length", len(heard), 11025)
	for i, moment := range heard {
		for ear, hz := range []float64{440, 660} {
			want := 0.5 * math.Sin(2*math.Pi*hz*float64(i)/22050)
			if math.Abs(float64(moment[ear])-want) > 0.1 {
				t.Fatalf("sample %d of ear %d is %v, want %v", i, ear, moment[ear], want)
			}
		}
	}
}

func TestABadSoundIsRefusedWithItsCause(t *testing.T) {
	format, setup := bytes.Index(tonesOgg, []byte(vorbisFormatMark)), bytes.Index(tonesOgg, []byte(vorbisSetupMark))
	lastPage := bytes.LastIndex(tonesOgg, []byte("OggS"))
	ogg := func(at int, to ...byte) []byte { return withOggChecksums(changed(tonesOgg, at, to...)) }
	for _, c := range []struct {
		file []byte
		want string
	}{
		{wav(17, 1, 1, []byte{1}), "compressed or unusual (encoding 17, 8 bits): save it as PCM"},
		{wav(wavInteger, 6, 1, make([]byte, 6)), "6 channels: use mono or stereo"},
		{wav(wavInteger, 0, 1, []byte{1}), "0 channels"},
		{wav(wavInteger, 1, 1, nil), "holds no sound"},
		{wavOf(testkit.WAVFormat(wavInteger, 1, 0, 1), []byte{1}), "its rate is 0 Hz"},
		{wavOf(testkit.WAVFormat(wavInteger, 1, maxRate+1, 1), []byte{1}), "use 1000 to 384000"},
		{wavOf([]byte{1}, []byte{1}), "does not say how it is encoded"},
		{[]byte("RIFF....WEBP"), "neither a WAV nor Ogg Vorbis"},
		{changed(tonesOgg, len(tonesOgg)-9, 1, 2), "a checksum is wrong"},
		{tonesOgg[:lastPage], "cut short"},
		{ogg(format, []byte("OpusHead")...), "such as Opus"},
		{ogg(format+28, 0xFF), "blocks have an impossible size"},
		{ogg(lastPage+6, 0, 0, 0, 0x10), "it lasts 12173 seconds: at its rate, the limit is 3043"},
		{ogg(setup+11, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF), "far too large"},
		{ogg(setup+11, 0, 0), "its setup is impossible"},
	} {
		_, err := aSound.WithContent(c.file)
		testkit.ErrorHas(t, err, c.want)
	}
}

// packed makes a setup header from pairs of a width in bits and a value.
func packed(fields ...int) []byte {
	c := setupCopier{to: []byte(vorbisSetupMark), written: 8 * len(vorbisSetupMark)}
	for field := range slices.Chunk(fields, 2) {
		for i := range field[0] {
			c.put(byte(field[1] >> i & 1))
		}
	}
	return c.to
}

func TestASetupThatWouldHangOrExhaustTheDecoderNeverReachesIt(t *testing.T) {
	oneBook := []int{8, 0, 24, 0x564342, 16, 1, 24, 2} // of one dimension and two entries
	sparse, noLookup := []int{1, 0, 1, 1}, []int{4, 0}
	upToResidue := []int{6, 0, 16, 0, 6, 0, 16, 0, 54, 0, 4, 0, 8, 0, 6, 0, 16, 0}
	setup := func(words []int, begin, end int) []byte {
		return packed(slices.Concat(oneBook, sparse, words, noLookup, upToResidue, []int{24, begin, 24, end, 42, 0})...)
	}
	noWord, oneWord := []int{1, 0, 1, 0}, []int{1, 0, 1, 1, 5, 0}
	mended, err := safeVorbisSetup(setup(noWord, 1, 2))
	testkit.Must(t, err)
	trimmed := func(header []byte) string { return fmt.Sprintf("%x", bytes.TrimRight(header, "\x00")) }
	testkit.Equal(t, "a codebook with no word", trimmed(mended), trimmed(setup(oneWord, 1, 2)))

	_, err = safeVorbisSetup(setup(oneWord, 2, 1))
	testkit.Equal(t, "a residue that ends before it begins", err, errVorbisSetup)
	_, err = safeVorbisSetup(packed(append(oneBook, 1, 1)...))
	testkit.Equal(t, "ordered lengths that never end", err, errVorbisSetup)
}

func TestAPanicInTheDecoderIsAnError(t *testing.T) {
	panics := 0
	for at := bytes.Index(tonesOgg, []byte(vorbisSetupMark)); at < len(tonesOgg); at += 37 {
		_, err := aSound.WithContent(withOggChecksums(changed(tonesOgg, at, 0xFF)))
		if err != nil && strings.Contains(err.Error(), "damaged (runtime error") {
			panics++
		}
	}
	testkit.Equal(t, "any change made it panic", panics > 0, true)
}
