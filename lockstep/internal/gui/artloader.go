package gui

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tickbase/tickbase/lockstep/internal/gui/drawing"
	"github.com/tickbase/tickbase/lockstep/internal/gui/news"
	"github.com/tickbase/tickbase/world/asset"
)

// artLoader follows a game's assets. It decodes them on another goroutine, and the old ones show until that is done.
type artLoader struct {
	workers *sync.WaitGroup
	news    *news.Feed

	assets []asset.Asset
	busy   atomic.Bool
	ready  atomic.Pointer[drawing.Art]
}

// follow returns the latest that is ready.
func (l *artLoader) follow(assets []asset.Asset) drawing.Art {
	if !slices.Equal(assets, l.assets) && l.busy.CompareAndSwap(false, true) {
		l.assets = assets
		l.workers.Go(func() {
			loaded, err := drawing.NewArt(assets)
			l.news.Report(err)
			l.news.Report(lostIn(assets))
			l.ready.Store(&loaded)
			l.busy.Store(false)
		})
	}
	if ready := l.ready.Load(); ready != nil {
		return *ready
	}
	return drawing.Art{Awaited: len(assets) > 0}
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
