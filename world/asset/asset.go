// Package asset is a game's images, sounds and font: what they are called, what their files hold, and how to decode that.
// They are no part of a game's rules.
package asset

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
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
func Image(name, file string) Asset {
	return Asset{Kind: KindImage, Name: name, File: path.Clean(file)}
}

// Sheet is a PNG of frames, which all have one size.
func Sheet(name, file string, frameWidth, frameHeight int) Asset {
	return Asset{Kind: KindImage, Name: name, File: path.Clean(file), FrameWidth: frameWidth, FrameHeight: frameHeight}
}

// Sound is a WAV or Ogg Vorbis file.
func Sound(name, file string) Asset {
	return Asset{Kind: KindSound, Name: name, File: path.Clean(file)}
}

// Font is a TrueType or OpenType font, for all of the game's text.
func Font(file string) Asset { return Asset{Kind: KindFont, File: path.Clean(file)} }

// Sum is the SHA-256 of a file, which names it on the wire, in the cache and in recordings.
type Sum [sha256.Size]byte

// Content is a file that has been checked. It never changes, and any goroutine may use it.
type Content struct {
	data []byte
	sum  Sum
	extent
}

// Bytes shows the file. Do not change it.
func (c *Content) Bytes() []byte { return c.data }

// Sum names the file.
func (c *Content) Sum() Sum { return c.sum }

// Same reports whether two lists declare the same assets, with the same contents.
func Same(a, b []Asset) bool {
	return slices.EqualFunc(a, b, func(a, b Asset) bool {
		if a.Content != nil && b.Content != nil && a.Content.sum == b.Content.sum {
			a.Content = b.Content
		}
		return a == b
	})
}
