package testkit

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
)

// NoisePNG is a square picture that does not compress: it takes four bytes a pixel. Each seed gives another.
func NoisePNG(seed byte, side int) []byte {
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(picture.Pix) // it never fails
	var file bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, picture) // nor does memory
	return file.Bytes()
}
