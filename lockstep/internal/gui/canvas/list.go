package canvas

import (
	"image"
	"image/color"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
)

// maxBatchItems bounds one draw call's vertex buffer.
const maxBatchItems = 1 << 14

// List is what a frame shows, in pixels. Each figure or sprite is a quad, and a run of them is a draw call or two.
type List struct {
	// Vertices holds four for each quad.
	Vertices []ebiten.Vertex
	Labels   []Label
	// Batches say in which order the quads and labels are drawn.
	Batches []Batch
}

// Label is a line of text.
type Label struct {
	Text string
	// At is the start of its baseline.
	At Point
	// Font is what the glyphs are made in, and Stretch how much they are then enlarged.
	Font    Font
	Stretch float64
	Paint   color.NRGBA
}

// BatchKind says what a batch draws.
type BatchKind uint8

// The kinds of batch.
const (
	QuadBatch BatchKind = iota
	LabelBatch
	customBatch // see Canvas.Custom
)

// Batch is a run of quads or labels, from First up to End, that share a clip.
type Batch struct {
	Kind       BatchKind
	Clip       image.Rectangle
	First, End int
	// Page holds the images of the sprites among its quads, if there are any.
	Page *image.RGBA
}

// Equal reports whether two lists show the same.
func (l *List) Equal(other *List) bool {
	return slices.Equal(l.Batches, other.Batches) && slices.Equal(l.Labels, other.Labels) && slices.Equal(l.Vertices, other.Vertices)
}

// CopyFrom makes l a copy of another list, reusing its memory.
func (l *List) CopyFrom(other *List) {
	clear(l.Labels) // or their spare room would keep the font and the pages of a game that has been reloaded
	clear(l.Batches)
	l.Vertices = append(l.Vertices[:0], other.Vertices...)
	l.Labels = append(l.Labels[:0], other.Labels...)
	l.Batches = append(l.Batches[:0], other.Batches...)
}

// extend adds the item with that index to the last batch, or starts another. Only a sprite has a page.
func (l *List) extend(kind BatchKind, clip image.Rectangle, index int, page *image.RGBA) {
	if n := len(l.Batches); n > 0 {
		last := &l.Batches[n-1]
		if last.Kind == kind && last.Clip == clip && (page == nil || page == last.Page) && last.End-last.First < maxBatchItems {
			last.End++
			return
		}
	}
	l.Batches = append(l.Batches, Batch{Kind: kind, Clip: clip, First: index, End: index + 1, Page: page})
}
