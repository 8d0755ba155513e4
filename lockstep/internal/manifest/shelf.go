package manifest

import (
	"slices"

	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
)

// key has the kind, since a file that was checked as one kind is not safe as another.
type key struct {
	kind asset.Kind
	sum  asset.Sum
}

func (i Item) key() key { return key{kind: i.Kind, sum: i.Sum} }

// Shelf gathers the contents that a list of items needs.
type Shelf struct {
	items []Item
	// contents has a key for each item, and nil until that is found.
	contents map[key]*asset.Content
	lacking  int
}

// NewShelf is an empty one, for a game that takes the items. With keepOwn, or if it was pinned,
// the game takes only those whose names it has no content for.
func NewShelf(game world.Game, items []Item, keepOwn bool) *Shelf {
	s := &Shelf{contents: map[key]*asset.Content{}}
	keepOwn = keepOwn || game.Source == ""
	for _, item := range items {
		if i := IndexByName(game.Assets, item.Asset); keepOwn && i >= 0 && game.Assets[i].Content != nil {
			continue
		}
		s.items = append(s.items, item)
		s.contents[item.key()] = nil
	}
	s.lacking = len(s.contents)
	s.Take(game.Assets...)
	return s
}

// IndexByName finds the asset that shapes or sounds would take for another, or else is -1.
func IndexByName(assets []asset.Asset, other asset.Asset) int {
	return slices.IndexFunc(assets, func(a asset.Asset) bool { return a.Kind == other.Kind && a.Name == other.Name })
}

// Take keeps the contents that it lacks, and no others.
func (s *Shelf) Take(assets ...asset.Asset) {
	for _, a := range assets {
		if a.Content == nil {
			continue
		}
		k := key{kind: a.Kind, sum: a.Content.Sum()}
		if content, needed := s.contents[k]; needed && content == nil {
			s.contents[k] = a.Content
			s.lacking--
		}
	}
}

// TakeFrom is Take for the assets of games.
func (s *Shelf) TakeFrom(games ...world.Game) {
	for _, game := range games {
		s.Take(game.Assets...)
	}
}

// Full reports whether every item has its content.
func (s *Shelf) Full() bool { return s.lacking == 0 }

// Lacking lists an item for each content that is still to be found.
func (s *Shelf) Lacking() (items []Item) {
	listed := map[key]bool{}
	for _, item := range s.items {
		if k := item.key(); s.contents[k] == nil && !listed[k] {
			listed[k] = true
			items = append(items, item)
		}
	}
	return items
}

// Assets are the items, each with its content if that has been found.
func (s *Shelf) Assets() (assets []asset.Asset) {
	for _, item := range s.items {
		item.Content = s.contents[item.key()]
		assets = append(assets, item.Asset)
	}
	return assets
}

// Equip gives a game those assets, in place of any of the same name.
func (s *Shelf) Equip(game world.Game) world.Game {
	game.Assets = slices.Clone(game.Assets)
	for _, a := range s.Assets() {
		if i := IndexByName(game.Assets, a); i >= 0 {
			game.Assets[i] = a
		} else {
			game.Assets = append(game.Assets, a)
		}
	}
	return game
}
