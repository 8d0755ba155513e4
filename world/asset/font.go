package asset

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/go-text/typesetting/font"
)

const (
	maxGlyphs = 1 << 16
	// maxReach bounds a glyph, in heights of the text. Drawing a far larger one could use up the memory.
	maxReach = 8
)

// checkFont uses the parser that Ebitengine does.
func checkFont(data []byte) error {
	if err := checkFontTables(data); err != nil {
		return err
	}
	face, err := font.ParseTTF(bytes.NewReader(data))
	if err != nil {
		return damaged(err.Error())
	}
	face.FontHExtents()
	face.FontVExtents()
	drawable := false
	for glyph := range font.GID(maxGlyphs) {
		face.HorizontalAdvance(glyph)
		data := face.GlyphData(glyph)
		drawable = drawable || data != nil
		if outline, _ := data.(font.GlyphOutline); reachOf(outline) > maxReach*float32(face.Upem()) {
			return fmt.Errorf("glyph %d is over %d times as large as the text", glyph, maxReach)
		}
	}
	if !drawable {
		return damaged("none of its glyphs can be read")
	}
	return nil
}

func reachOf(outline font.GlyphOutline) (reach float32) {
	for _, segment := range outline.Segments {
		for _, p := range segment.ArgsSlice() {
			reach = max(reach, p.X, -p.X, p.Y, -p.Y)
		}
	}
	return reach
}

// checkFontTables finds a table that the file does not hold. The parser would set aside its memory, and then go on without it.
func checkFontTables(data []byte) error {
	const headerBytes, recordBytes = 12, 16
	switch string(data[:min(4, len(data))]) {
	case "\x00\x01\x00\x00", "true", "OTTO":
	case "ttcf":
		return errors.New("the file is a collection of fonts: take one of them, as a .ttf or .otf file")
	default:
		return errors.New("the file is not a TrueType or OpenType font: convert it to one")
	}
	if len(data) < headerBytes {
		return errCutShort
	}
	end := headerBytes + recordBytes*int(binary.BigEndian.Uint16(data[4:]))
	if len(data) < end {
		return errCutShort
	}
	for at := headerBytes; at < end; at += recordBytes {
		offset, length := binary.BigEndian.Uint32(data[at+8:]), binary.BigEndian.Uint32(data[at+12:])
		if int64(offset)+int64(length) > int64(len(data)) {
			return errCutShort
		}
	}
	return nil
}
