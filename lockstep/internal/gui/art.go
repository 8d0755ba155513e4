package gui

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/atlas"
	"github.com/tickbase/tickbase/world/asset"
)

// art is a game's images and font, ready to draw with. The zero value has none.
type art struct {
	images atlas.Atlas
	font   *text.GoTextFaceSource
	// awaited is set until a game's first assets are decoded. Without them its picture would be only scraps.
	awaited bool
}

func newArt(assets []asset.Asset) (a art, err error) {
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

// lostIn names the first asset that a damaged recording could not give.
func lostIn(assets []asset.Asset) error {
	for _, a := range assets {
		if a.Content == nil {
			return fmt.Errorf("the %v is damaged in the recording, so the game goes on without it", a)
		}
	}
	return nil
}

// artLoader follows a game's assets. It decodes them on another goroutine, and the old ones show until that is done.
type artLoader struct {
	workers *sync.WaitGroup
	news    *news

	assets []asset.Asset
	busy   atomic.Bool
	ready  atomic.Pointer[art]
}

// follow returns the latest that is ready.
func (l *artLoader) follow(assets []asset.Asset) art {
	if !slices.Equal(assets, l.assets) && l.busy.CompareAndSwap(false, true) {
		l.assets = assets
		l.workers.Go(func() {
			loaded, err := newArt(assets)
			l.news.report(err)
			l.news.report(lostIn(assets))
			l.ready.Store(&loaded)
			l.busy.Store(false)
		})
	}
	if ready := l.ready.Load(); ready != nil {
		return *ready
	}
	return art{awaited: len(assets) > 0}
}
