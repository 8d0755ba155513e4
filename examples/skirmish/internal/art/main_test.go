package main

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

func committed(t *testing.T, name string) []byte {
	content, err := os.ReadFile(filepath.Join("..", "..", "assets", name))
	testkit.Must(t, err)
	return content
}

func levels(picture image.Image) []uint8 {
	flat := image.NewRGBA(picture.Bounds())
	draw.Draw(flat, flat.Rect, picture, image.Point{}, draw.Src)
	return flat.Pix
}

func samplesOf(file []byte) []int16 {
	samples := make([]int16, len(file)/2)
	for i := range samples {
		samples[i] = int16(binary.LittleEndian.Uint16(file[2*i:]))
	}
	return samples
}

// expectClose leaves room for CPUs that round differently.
func expectClose[T uint8 | int16](t *testing.T, name string, made, kept []T) {
	const slack = 3
	same := len(made) == len(kept)
	for i := 0; same && i < len(made); i++ {
		same = max(int(made[i])-int(kept[i]), int(kept[i])-int(made[i])) <= slack
	}
	if !same {
		t.Errorf("%s is out of date: run go generate ./examples/skirmish", name)
	}
}

func TestTheAssetsAreWhatThisProgramMakes(t *testing.T) {
	for name, made := range pictures() {
		kept, err := png.Decode(bytes.NewReader(committed(t, name+".png")))
		testkit.Must(t, err)
		expectClose(t, name+".png", levels(made), levels(kept))
	}
	for name, made := range sounds() {
		expectClose(t, name+".wav", samplesOf(wav(made)), samplesOf(committed(t, name+".wav")))
	}
}
