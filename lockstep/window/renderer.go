package window

import (
	_ "embed" // for the shader
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
)

//go:embed figure.kage
var figureShader []byte

// renderer gives a canvas to the GPU.
type renderer struct {
	shader *ebiten.Shader
	// indices make two triangles of each quad, for the longest batch.
	indices []uint32
}

func newRenderer() (*renderer, error) {
	shader, err := ebiten.NewShader(figureShader)
	if err != nil {
		return nil, fmt.Errorf("the window's shader: %w", err)
	}
	r := &renderer{shader: shader}
	for corner := uint32(0); corner < 4*maxQuadsPerBatch; corner += 4 {
		r.indices = append(r.indices, corner, corner+1, corner+2, corner+1, corner+3, corner+2)
	}
	return r, nil
}

func (r *renderer) render(screen *ebiten.Image, c *canvas, drawOwn func(area *ebiten.Image)) {
	for _, b := range c.batches {
		if !b.clip.Overlaps(screen.Bounds()) {
			continue
		}
		target := screen.SubImage(b.clip).(*ebiten.Image)
		switch b.kind {
		case quadBatch:
			target.DrawTrianglesShader32(c.vertices[4*b.first:4*b.end], r.indices[:6*(b.end-b.first)], r.shader, nil)
		case labelBatch:
			for _, l := range c.labels[b.first:b.end] { // Ebitengine merges these into one call
				drawLabel(target, l)
			}
		case ownBatch:
			drawOwn(target)
		}
	}
}

func drawLabel(target *ebiten.Image, l label) {
	face, opts := l.font.face(), &text.DrawOptions{}
	opts.GeoM.Translate(0, -face.Metrics().HAscent)
	if l.stretch != 1 {
		opts.GeoM.Scale(l.stretch, l.stretch)
		opts.Filter = ebiten.FilterLinear
	}
	opts.GeoM.Translate(l.at.x, l.at.y)
	opts.ColorScale.ScaleWithColor(l.paint)
	text.Draw(target, l.text, face, opts)
}
