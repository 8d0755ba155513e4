// Package asset is a game's images, sounds and font: what they are called, what their files hold, and how to decode that.
// They are no part of a game's rules.
package asset

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"image"
	"image/png"
)

// Kind says what an asset's file holds.
type Kind uint8

// The kinds of asset.
const (
	KindImage Kind = iota
	KindSound
	KindFont
)

// String is the kind's directive, without the "@".
func (k Kind) String() string {
	switch k {
	case KindImage:
		return "image"
	case KindSound:
		return "sound"
	case KindFont:
		return "font"
	}
	return "asset"
}

// Asset is one of a game's files. Make one with [Image], [Sheet], [Sound] or [Font].
type Asset struct {
	Kind Kind
	// Name is what shapes and sounds call it. A font has none.
	Name string
	// File is a path within the game's files, with slashes.
	File string
	// FrameWidth and FrameHeight, if set, cut an image into frames, which are counted from 0 by rows.
	FrameWidth, FrameHeight int
	// Content is nil until the file has been read, or has arrived from a host.
	Content *Content
}

// String names the asset and its file, for errors.
func (a Asset) String() string {
	if a.Name == "" {
		return fmt.Sprintf("%v %.200q", a.Kind, a.File)
	}
	return fmt.Sprintf("%v %.128q in %.200q", a.Kind, a.Name, a.File)
}

// Image is a PNG.
func Image(name, file string) Asset { return Asset{Kind: KindImage, Name: name, File: file} }

// Sheet is a PNG of frames, which all have one size.
func Sheet(name, file string, frameWidth, frameHeight int) Asset {
	return Asset{Kind: KindImage, Name: name, File: file, FrameWidth: frameWidth, FrameHeight: frameHeight}
}

// Sound is a WAV or Ogg Vorbis file.
func Sound(name, file string) Asset { return Asset{Kind: KindSound, Name: name, File: file} }

// Font is a TrueType or OpenType font, for all of the game's text.
func Font(file string) Asset { return Asset{Kind: KindFont, File: file} }

// Sum is the SHA-256 of a file, which names it on the wire, in the cache and in recordings.
type Sum [sha256.Size]byte

// Content is a file that has been checked. It never changes, and any goroutine may use it.
type Content struct {
	data []byte
	sum  Sum
	// size is an image's, in pixels.
	size image.Point
	// samples counts a sound's, in all of its channels.
	samples int
}

// Bytes shows the file. Do not change it.
func (c *Content) Bytes() []byte { return c.data }

// Sum names the file.
func (c *Content) Sum() Sum { return c.sum }

// With returns the asset with a file as its content, or says what is wrong with that. The file may be a stranger's.
func (a Asset) With(data []byte) (Asset, error) {
	a.Content = &Content{data: data, sum: sha256.Sum256(data)}
	if a.Kind == KindImage {
		config, err := png.DecodeConfig(bytes.NewReader(data))
		if err != nil {
			return Asset{}, fmt.Errorf("%v: %w", a, err)
		}
		a.Content.size = image.Pt(config.Width, config.Height)
	}
	return a, nil
}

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
