// Package atlas packs a game's images into a few large pages, so that sprites of any of them share a draw call.
// It touches no GPU.
package atlas

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"golang.org/x/image/draw"

	"github.com/tickbase/tickbase/world/asset"
)

// pageSide is a size of texture that every GPU has. Only an image that is larger makes a larger page.
const pageSide = 4096

// Atlas holds a game's images by name. It never changes.
type Atlas map[string]*Sheet

// Sheet is an image's frames, at their own size and then at each half of that, for drawing them small.
type Sheet struct {
	columns, rows int
	levels        []*level
}

// level is a sheet at one size.
type level struct {
	frame image.Point
	// pixels are the level's own until it is packed, and then a part of the page.
	pixels, page *image.RGBA
}

// New decodes the images that have content.
func New(assets []asset.Asset) (Atlas, error) {
	atlas := Atlas{}
	var levels []*level
	for _, a := range assets {
		frame, count := a.Frames()
		if count == 0 {
			continue
		}
		decoded, err := a.DecodeImage()
		if err != nil {
			return nil, fmt.Errorf("image %q: %w", a.Name, err)
		}
		atlas[a.Name] = newSheet(decoded, frame)
		levels = append(levels, atlas[a.Name].levels...)
	}
	slices.SortStableFunc(levels, func(a, b *level) int { return cmp.Compare(b.pixels.Rect.Dy(), a.pixels.Rect.Dy()) })
	for len(levels) > 0 {
		levels = fillPage(levels)
	}
	return atlas, nil
}

func newSheet(decoded image.Image, frame image.Point) *Sheet {
	size := decoded.Bounds().Size()
	s := &Sheet{columns: size.X / frame.X, rows: size.Y / frame.Y}
	last := s.addLevel(frame)
	draw.Draw(last.pixels, last.pixels.Rect, decoded, decoded.Bounds().Min, draw.Src)
	for last.frame != image.Pt(1, 1) {
		half := s.addLevel(last.frame.Add(image.Pt(1, 1)).Div(2))
		for i := range s.columns * s.rows { // one by one, so that no frame takes colour from the next
			draw.ApproxBiLinear.Scale(half.pixels, s.place(half, i), last.pixels, s.place(last, i), draw.Src, nil)
		}
		last = half
	}
	return s
}

func (s *Sheet) addLevel(frame image.Point) *level {
	l := &level{frame: frame, pixels: image.NewRGBA(image.Rect(0, 0, s.columns*frame.X, s.rows*frame.Y))}
	s.levels = append(s.levels, l)
	return l
}

func (s *Sheet) place(l *level, frame int) image.Rectangle {
	corner := l.pixels.Rect.Min.Add(image.Pt(frame%s.columns*l.frame.X, frame/s.columns*l.frame.Y))
	return image.Rectangle{Min: corner, Max: corner.Add(l.frame)}
}

// fillPage lays levels, the tallest first, in rows on a new page. It returns those that found no room.
func fillPage(levels []*level) (rest []*level) {
	places := map[*level]image.Rectangle{}
	var used image.Rectangle
	var next image.Point
	for _, l := range levels {
		place := l.pixels.Rect.Add(next)
		if place.Max.X > pageSide {
			place = l.pixels.Rect.Add(image.Pt(0, used.Max.Y))
		}
		if place.Max.Y > pageSide && len(places) > 0 {
			rest = append(rest, l)
			continue
		}
		places[l] = place
		used = used.Union(place)
		next = image.Pt(place.Max.X, place.Min.Y)
	}
	page := image.NewRGBA(used)
	for l, place := range places {
		draw.Draw(page, place, l.pixels, image.Point{}, draw.Src)
		l.pixels, l.page = page.SubImage(place).(*image.RGBA), page
	}
	return rest
}

// Frame finds a frame at the size that best suits drawing it on so many pixels. The page is nil if there is no such frame.
func (s *Sheet) Frame(frame int, pixels float64) (page *image.RGBA, place image.Rectangle) {
	if s == nil || frame < 0 || frame >= s.columns*s.rows {
		return nil, place
	}
	// The shader blends two by two texels, which is enough while a pixel covers at most two.
	const maxTexelsPerPixel = 2
	best := s.levels[0]
	for _, smaller := range s.levels[1:] {
		if float64(best.frame.X*best.frame.Y) <= maxTexelsPerPixel*pixels {
			break
		}
		best = smaller
	}
	return best.page, s.place(best, frame)
}
