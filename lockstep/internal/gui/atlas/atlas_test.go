package atlas

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world/asset"
)

func colorOf(sheet, frame int) color.RGBA {
	return color.RGBA{R: uint8(20 * sheet), G: uint8(40 * frame), A: 0xff}
}

// plainSheet has two rows of two frames, each of one colour.
func plainSheet(t *testing.T, number int, frame image.Point) asset.Asset {
	pixels := image.NewRGBA(image.Rectangle{Max: frame.Mul(2)})
	for i := range 4 {
		place := image.Rectangle{Max: frame}.Add(image.Pt(i%2*frame.X, i/2*frame.Y))
		draw.Draw(pixels, place, image.NewUniform(colorOf(number, i)), image.Point{}, draw.Src)
	}
	var file bytes.Buffer
	testkit.Must(t, png.Encode(&file, pixels))
	sheet, err := asset.Sheet(fmt.Sprint(number), "a.png", frame.X, frame.Y).WithContent(file.Bytes())
	testkit.Must(t, err)
	return sheet
}

func TestEveryFrameKeepsItsOwnColourAtEverySize(t *testing.T) {
	sizes := []image.Point{{X: 1, Y: 1}, {X: 7, Y: 3}, {X: 16, Y: 16}, {X: 2100, Y: 5}, {X: 3, Y: 2100}, {X: 1500, Y: 9}, {X: 33, Y: 65}}
	var assets []asset.Asset
	for number, size := range sizes {
		assets = append(assets, plainSheet(t, number, size))
	}
	atlas, err := New(assets)
	testkit.Must(t, err)
	pages := map[*image.RGBA]bool{}
	for number, size := range sizes {
		for frame := range 4 {
			for pixels := float64(size.X * size.Y); pixels >= 0.5; pixels /= 2 {
				page, place := atlas[fmt.Sprint(number)].Frame(frame, pixels)
				pages[page] = true
				testkit.Equal(t, "at most two texels to a pixel", float64(place.Dx()*place.Dy()) <= 2*pixels, true)
				for i := range place.Dx() * place.Dy() {
					testkit.Equal(t, "a texel", page.RGBAAt(place.Min.X+i%place.Dx(), place.Min.Y+i/place.Dx()), colorOf(number, frame))
				}
			}
		}
	}
	testkit.Equal(t, "pages, since one image is taller than a page", len(pages), 2)
}
