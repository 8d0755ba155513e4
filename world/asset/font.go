package asset

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-text/typesetting/font"
)

const (
	maxGlyphs = 1 << 16
	// maxReach bounds a glyph, in heights of the text. Drawing a far larger one could use up the memory.
	maxReach = 8
	// A font starts with a header, and then a record for each table: its name, checksum, offset and length.
	fontHeaderBytes, fontRecordBytes = 12, 16
)

// pictureTables hold glyphs as bitmaps, as SVG or in colours. Ebitengine would decode those while it draws, with no limit.
var pictureTables = []string{"CBDT", "CBLC", "EBDT", "EBLC", "bdat", "bloc", "sbix", "SVG ", "COLR"}

// OpenFont takes a font that has its content. It gives the file with only the outlines of its glyphs, which are what was checked.
func (a Asset) OpenFont() io.Reader { return withoutPictures(a.Content.data) }

// withoutPictures renames those tables, so that no parser finds them.
func withoutPictures(data []byte) *bytes.Reader {
	data = slices.Clone(data)
	for record := range slices.Chunk(data[fontHeaderBytes:fontRecordsEnd(data)], fontRecordBytes) {
		if slices.Contains(pictureTables, string(record[:4])) {
			copy(record, "none")
		}
	}
	return bytes.NewReader(data)
}

func fontRecordsEnd(data []byte) int {
	return fontHeaderBytes + fontRecordBytes*int(binary.BigEndian.Uint16(data[4:]))
}

// checkFont uses the parser that Ebitengine does.
func checkFont(data []byte) error {
	if err := checkFontTables(data); err != nil {
		return err
	}
	face, err := font.ParseTTF(withoutPictures(data))
	if err != nil {
		return damaged(err.Error())
	}
	face.FontHExtents()
	face.FontVExtents()
	drawable := false
	for glyph := range font.GID(maxGlyphs) {
		face.HorizontalAdvance(glyph)
		outline, _ := face.GlyphDataOutline(glyph)
		drawable = drawable || len(outline.Segments) > 0
		box, _ := face.GlyphExtents(glyph)
		if reachOf(outline, box) > maxReach*float32(face.Upem()) {
			return fmt.Errorf("glyph %d is over %d times as large as the text", glyph, maxReach)
		}
	}
	if !drawable {
		return damaged("none of its glyphs has an outline that can be read")
	}
	return nil
}

// reachOf counts the box that a glyph claims too, since Ebitengine makes its image that large.
func reachOf(outline font.GlyphOutline, box font.GlyphExtents) (reach float32) {
	for _, edge := range []float32{box.XBearing, box.XBearing + box.Width, box.YBearing, box.YBearing + box.Height} {
		reach = max(reach, edge, -edge)
	}
	for _, segment := range outline.Segments {
		for _, p := range segment.ArgsSlice() {
			reach = max(reach, p.X, -p.X, p.Y, -p.Y)
		}
	}
	return reach
}

// checkFontTables finds a table that the file does not hold. The parser would set aside its memory, and then go on without it.
func checkFontTables(data []byte) error {
	switch string(data[:min(4, len(data))]) {
	case "\x00\x01\x00\x00", "true", "OTTO":
	case "ttcf":
		return errors.New("the file is a collection of fonts: take one of them, as a .ttf or .otf file")
	default:
		return errors.New("the file is not a TrueType or OpenType font: convert it to one")
	}
	if len(data) < fontHeaderBytes || len(data) < fontRecordsEnd(data) {
		return errCutShort
	}
	for record := range slices.Chunk(data[fontHeaderBytes:fontRecordsEnd(data)], fontRecordBytes) {
		offset, length := binary.BigEndian.Uint32(record[8:]), binary.BigEndian.Uint32(record[12:])
		if int64(offset)+int64(length) > int64(len(data)) {
			return errCutShort
		}
	}
	return nil
}
