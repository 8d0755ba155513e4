package gamelookup

// Two files with the same rules may still differ in keys, drawing, assets, bots and size. This decides whose are used.

import (
	"reflect"
	"slices"

	"github.com/tickbase/tickbase/lockstep/internal/manifest"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
	"github.com/tickbase/tickbase/world/gamefile"
)

// Pin makes a known game keep its own keys, drawing and bots whenever [Find] picks it, as a game that is all Go does.
func Pin(game world.Game) world.Game {
	game.Source = ""
	return game
}

// withOfferedSource is a known game as if its program had been built on the offer's file:
// what it took from its own file is replaced, and what its Go code added or changed stays.
// It does not keep its Files, in which the offer's assets are not to be looked for.
func withOfferedSource(known world.Game, offer *proto.Offer) world.Game {
	if known.Source == "" || offer.Source == "" || known.Source == offer.Source {
		return known
	}
	own, ownErr := gamefile.Parse(known.File, []byte(known.Source))
	game, err := gamefile.Parse(offer.File, []byte(offer.Source))
	if ownErr != nil || err != nil || game.Identity() != offer.Identity {
		return known // it has the rules, which is enough to play
	}
	if known.Width != own.Width && known.Width == own.WithDefaults().Width { // it is a world's, and no Go code has set that
		own = own.WithDefaults()
	}
	game.Init = known.Init
	game.Systems = keepChanged(known.Systems, own.Systems, game.Systems)
	game.Width = keepChanged(known.Width, own.Width, game.Width)
	game.Height = keepChanged(known.Height, own.Height, game.Height)
	game.MapWidth = keepChanged(known.MapWidth, own.MapWidth, game.MapWidth)
	game.MapHeight = keepChanged(known.MapHeight, own.MapHeight, game.MapHeight)
	game.Hide = keepChanged(known.Hide, own.Hide, game.Hide)
	game.Predict = keepChanged(known.Predict, own.Predict, game.Predict)
	game.Control = keepChanged(known.Control, own.Control, game.Control)
	game.MinPlayers = keepChanged(known.MinPlayers, own.MinPlayers, game.MinPlayers)
	game.MaxPlayers = keepChanged(known.MaxPlayers, own.MaxPlayers, game.MaxPlayers)
	game.Bindings = keepAdded(known.Bindings, own.Bindings, game.Bindings)
	game.Draw = keepAdded(known.Draw, own.Draw, game.Draw)
	game.Bots = keepAdded(known.Bots, own.Bots, game.Bots)
	game.Local = keepChanged(known.Local, own.Local, game.Local)
	game.UI = keepAdded(known.UI, own.UI, game.UI)
	game.Frame = keepAdded(known.Frame, own.Frame, game.Frame)
	game.Audio = keepAdded(known.Audio, own.Audio, game.Audio)
	game.Assets = keepAddedAssets(known.Assets, own.Assets, game.Assets)
	game.Assertions = keepAdded(known.Assertions, own.Assertions, game.Assertions)
	if game.Validate() != nil {
		return known
	}
	return game
}

// keepChanged is the offered value, unless the known one is not what its own file says.
func keepChanged[T any](known, ownFile, offered T) T {
	if reflect.DeepEqual(known, ownFile) {
		return offered
	}
	return known
}

// keepAdded puts the offered items in place of those of the known game's own file. A list that no longer has those whole stays.
func keepAdded[T any](known, ownFile, offered []T) []T {
	for start := 0; start+len(ownFile) <= len(known); start++ {
		end := start + len(ownFile)
		if slices.EqualFunc(known[start:end], ownFile, func(a, b T) bool { return reflect.DeepEqual(a, b) }) {
			return slices.Concat(known[:start], offered, known[end:])
		}
	}
	return known
}

// keepAddedAssets is keepAdded for a list that has contents, which no parsed file has. Of two of one name, the first stays.
func keepAddedAssets(known, ownFile, offered []asset.Asset) (assets []asset.Asset) {
	declared := slices.Clone(known)
	for i := range declared {
		declared[i].Content = nil
	}
	for _, a := range keepAdded(declared, ownFile, offered) {
		if i := slices.Index(declared, a); i >= 0 {
			a = known[i]
		}
		if manifest.IndexByName(assets, a) < 0 {
			assets = append(assets, a)
		}
	}
	return assets
}
