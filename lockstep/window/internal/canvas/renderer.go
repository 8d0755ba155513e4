package canvas

import (
	_ "embed" // for the shader
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
)

//go:embed figure.kage
var figureShader []byte

// Renderer gives lists to the GPU.
type Renderer struct {
	shader *ebiten.Shader
	// indices make two triangles of each quad, for the longest batch.
	indices []uint32
}

// NewRenderer compiles the shader.
func NewRenderer() (*Renderer, error) {
	shader, err := ebiten.NewShader(figureShader)
	if err != nil {
		return nil, fmt.Errorf("the window's shader: %w", err)
	}
	r := &Renderer{shader: shader}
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
			target.DrawTrianglesShader32(list.Vertices[4*b.First:4*b.End], r.indices[:6*(b.End-b.First)], r.shader, nil)
		case LabelBatch:
			for _, l := range list.Labels[b.First:b.End] { // Ebitengine merges these into one call
				drawLabel(target, l)
			}
		case customBatch:
			drawCustom(target)
		}
	}
}

func drawLabel(target *ebiten.Image, l Label) {
	face := l.Font.face()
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
