package drawing

import (
	"fmt"

	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/atlas"
	"github.com/tickbase/tickbase/world/asset"
)

// Art is a game's images and font, ready to draw with. The zero value has none.
type Art struct {
	images atlas.Atlas
	font   *text.GoTextFaceSource
	// Awaited is set until a game's first assets are decoded. Without them its picture would be only scraps.
	Awaited bool
}

// NewArt decodes a game's assets. With an error it gives those that it got.
func NewArt(assets []asset.Asset) (a Art, err error) {
	a.images, err = atlas.New(assets)
	if err != nil {
		return a, err
	}
	for _, file := range assets {
		if file.Kind == asset.KindFont && file.Content != nil {
			a.font, err = text.NewGoTextFaceSource(file.OpenFont())
			if err != nil {
				return a, fmt.Errorf("font %s: %w", file.File, err)
			}
		}
	}
	return a, nil
}
