package asset

import "fmt"

// The limits on one file.
const (
	MaxFileBytes = 64 << 20
	// MaxSide is the most pixels in an image's width or height.
	MaxSide = 8192
	// maxPixels bounds an image's decoded size: 128 MiB, at four bytes a pixel.
	maxPixels = 1 << 25
	// maxSamples counts each channel's: 23 minutes of stereo at 48,000 Hz.
	maxSamples = 1 << 27
)

// The limits on all of a game's files together.
const (
	MaxAssets       = 4096
	MaxTotalBytes   = 256 << 20
	maxTotalPixels  = 1 << 27
	maxTotalSamples = 1 << 30
)

// Total adds up a game's assets. The zero Total has none.
type Total struct{ assets, bytes, pixels, samples int }

// Add counts an asset, and its content if it has that. It fails once the game is over a limit.
func (t *Total) Add(a Asset) error {
	t.assets++
	if c := a.Content; c != nil {
		t.bytes += len(c.data)
		t.pixels += c.size.X * c.size.Y
		t.samples += c.samples
	}
	switch {
	case t.assets > MaxAssets:
		return fmt.Errorf("a game may have at most %d assets: join images into sheets", MaxAssets)
	case t.bytes > MaxTotalBytes:
		return fmt.Errorf("the game's assets have over %d MiB in all, which is the limit: keep long sounds as Ogg Vorbis", MaxTotalBytes>>20)
	case t.pixels > maxTotalPixels:
		return fmt.Errorf("the game's images have over %d pixels in all, which is the limit: use fewer or smaller ones", maxTotalPixels)
	case t.samples > maxTotalSamples:
		return fmt.Errorf("the game's sounds have over %d samples in all, which is the limit: use fewer or shorter ones", maxTotalSamples)
	}
	return nil
}
