package replication

// How a follower gets a game's assets. Every snapshot names them, and is not taken until they are all here.

import (
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/manifest"
	"github.com/tickbase/tickbase/world/asset"
)

// gatherAssets starts a shelf for the game that was taken, with all that this peer has in its memory.
func (f *follower) gatherAssets() error {
	items, err := manifest.Decode(f.offer.Assets)
	if err != nil {
		return err
	}
	shelf := manifest.NewShelf(f.game, items, f.insists)
	if f.Replica != nil {
		shelf.TakeFrom(f.World.Game())
	}
	if f.shelf != nil {
		shelf.Take(f.shelf.Assets()...) // a lost link or a reload has cut that download short
	}
	shelf.TakeFrom(f.client.Games...)
	f.shelf = shelf
	return nil
}

func (f *follower) heardAssets(assets []asset.Asset, now time.Time) error {
	if f.shelf == nil {
		return nil
	}
	f.shelf.Take(assets...)
	if f.awaitsAssets == nil || !f.shelf.Full() {
		return nil
	}
	return f.heardSnapshot(f.awaitsAssets, now)
}
