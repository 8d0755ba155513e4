package canvas

import (
	_ "embed" // for the shader
	"errors"
	"fmt"
	"image"
	"maps"
	"weak"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
)

//go:embed figure.kage
var figureShader string

// Renderer gives lists to the GPU.
type Renderer struct {
	// figures is the shader less its sprites, which would halve its speed where there is no GPU.
	shader, figures *ebiten.Shader
	// indices make two triangles of each quad, for the longest batch.
	indices []uint32
	// pages are those that the GPU has, by their pixels.
	pages map[weak.Pointer[image.RGBA]]*ebiten.Image
}

// NewRenderer compiles the shader.
func NewRenderer() (*Renderer, error) {
	shader, shaderErr := ebiten.NewShader([]byte(figureShader + "const hasSprites = true\n"))
	figures, figuresErr := ebiten.NewShader([]byte(figureShader + "const hasSprites = false\n"))
	if err := errors.Join(shaderErr, figuresErr); err != nil {
		return nil, fmt.Errorf("the window's shader: %w", err)
	}
	r := &Renderer{shader: shader, figures: figures, pages: map[weak.Pointer[image.RGBA]]*ebiten.Image{}}
	for corner := uint32(0); corner < 4*maxBatchItems; corner += 4 {
		r.indices = append(r.indices, corner, corner+1, corner+2, corner+1, corner+3, corner+2)
	}
	return r, nil
}

// Render draws a list on the screen. It calls drawCustom where the list has a [Canvas.Custom].
func (r *Renderer) Render(screen *ebiten.Image, list *List, drawCustom func(area *ebiten.Image)) {
	for _, b := range list.Batches {
		if !b.Clip.Overlaps(screen.Bounds()) {
			continue
		}
		target := screen.SubImage(b.Clip).(*ebiten.Image)
		switch b.Kind {
		case QuadBatch:
			shader, opts := r.figures, &ebiten.DrawTrianglesShaderOptions{}
			if b.Page != nil {
				shader, opts.Images[0] = r.shader, r.upload(b.Page)
			}
			target.DrawTrianglesShader32(list.Vertices[4*b.First:4*b.End], r.indices[:6*(b.End-b.First)], shader, opts)
		case LabelBatch:
			for _, l := range list.Labels[b.First:b.End] { // Ebitengine merges these into one call
				drawLabel(target, l)
			}
		case customBatch:
			drawCustom(target)
		}
	}
}

// upload gives a page to the GPU, once. It then also forgets the pages of games that have been reloaded.
func (r *Renderer) upload(page *image.RGBA) *ebiten.Image {
	key := weak.Make(page)
	if r.pages[key] == nil {
		maps.DeleteFunc(r.pages, func(old weak.Pointer[image.RGBA], _ *ebiten.Image) bool { return old.Value() == nil })
		r.pages[key] = ebiten.NewImageFromImageWithOptions(page, &ebiten.NewImageFromImageOptions{Unmanaged: true})
	}
	return r.pages[key]
}

func drawLabel(target *ebiten.Image, l Label) {
	face := l.Font.face(l.Text)
	opts := &text.DrawOptions{}
	opts.GeoM.Translate(0, -face.Metrics().HAscent)
	if l.Stretch != 1 {
		opts.GeoM.Scale(l.Stretch, l.Stretch)
		opts.Filter = ebiten.FilterLinear
	}
	opts.GeoM.Translate(l.At.X, l.At.Y)
	opts.ColorScale.ScaleWithColor(l.Paint)
	text.Draw(target, l.Text, face, opts)
}
