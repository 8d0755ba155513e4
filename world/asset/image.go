package asset

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
)

// Frames gives the size of an image's frames, and their number. Without content it has none.
func (a Asset) Frames() (size image.Point, count int) {
	switch {
	case a.Content == nil || a.Kind != KindImage:
		return image.Point{}, 0
	case a.FrameWidth == 0:
		return a.Content.size, 1
	}
	return image.Pt(a.FrameWidth, a.FrameHeight), a.Content.size.X / a.FrameWidth * (a.Content.size.Y / a.FrameHeight)
}

// DecodeImage takes an image that has its content.
func (a Asset) DecodeImage() (image.Image, error) { return png.Decode(bytes.NewReader(a.Content.data)) }

// checkImage looks at the size first, since a small file can claim a huge one.
func checkImage(data []byte) (extent, error) {
	if !bytes.HasPrefix(data, []byte("\x89PNG")) {
		return extent{}, errors.New("the file is not a PNG: convert it to one")
	}
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return extent{}, damaged(err.Error())
	}
	w, h := config.Width, config.Height
	if max(w, h) > MaxSide || w*h > maxPixels {
		const text = "it has %d by %d pixels: the limit is %d a side, and %d in all; shrink it, or split it"
		return extent{}, fmt.Errorf(text, w, h, MaxSide, maxPixels)
	}
	if _, err := png.Decode(bytes.NewReader(data)); err != nil {
		return extent{}, damaged(err.Error())
	}
	return extent{size: image.Pt(w, h)}, nil
}

func (a Asset) checkFrames(size image.Point) error {
	w, h := a.FrameWidth, a.FrameHeight
	if w == 0 && h == 0 {
		return nil
	}
	if w < 1 || h < 1 || size.X%w != 0 || size.Y%h != 0 {
		return fmt.Errorf("frames of %d by %d do not fit its %d by %d pixels: give a size that divides those", w, h, size.X, size.Y)
	}
	return nil
}
