// Package gamelookup describes a game to a joiner or a recording, and finds it again from that.
package gamelookup

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tickbase/tickbase/lockstep/internal/manifest"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
	"github.com/tickbase/tickbase/world/gamefile"
)

// ErrOtherGame means that this program lacks the rules of a session or a recording.
var ErrOtherGame = errors.New("other rules")

// Describe says which game this is. The source and the list of assets go along only if that is the whole game.
func Describe(game world.Game) *proto.Offer {
	offer := &proto.Offer{Name: game.Name, Identity: game.Identity()}
	parsed, err := gamefile.Parse(game.File, []byte(game.Source))
	if err == nil && game.Init == nil && parsed.Identity() == offer.Identity {
		offer.File, offer.Source = filepath.Base(game.File), game.Source
		offer.Assets = manifest.Encode(game.Assets)
	}
	return offer
}

// Find returns the game that an offer describes: one of those known or, unless
// strict, the offer's own source. Where both have the rules, strict takes the
// known game as it is, and otherwise the keys, drawing and bots are the offer's.
// The offer's assets are still to be put in, by a [manifest.Shelf].
func Find(offer *proto.Offer, known []world.Game, strict bool) (world.Game, error) {
	err := fmt.Errorf("%w: it is %q, a Go game that this program does not have", ErrOtherGame, offer.Name)
	for _, game := range known {
		if game.Identity() == offer.Identity {
			game = WithAssets(game)
			if strict {
				return game, nil
			}
			return withOfferedSource(game, offer), nil
		}
		if strict || game.Name == offer.Name {
			err = fmt.Errorf("%w: %s", ErrOtherGame, FirstDifference(game.Identity(), offer.Identity))
		}
	}
	if strict || offer.Source == "" {
		return world.Game{}, err
	}
	game, err := gamefile.Parse(offer.File, []byte(offer.Source))
	if err == nil && game.Identity() != offer.Identity {
		err = fmt.Errorf("%w: %s", ErrOtherGame, FirstDifference(game.Identity(), offer.Identity))
	}
	return game, err
}

// WithAssets is a known game that has read its assets, if it can. A fault in one is told by the world that needs it.
func WithAssets(known world.Game) world.Game {
	if read, err := known.ReadAssets(); err == nil {
		return read
	}
	return known
}

// Follow returns the game that takes the place of the current one after a reload. What Go code had added to the
// current one's file, such as drawing, stays. Known games are as for [Find], without being strict.
func Follow(current world.Game, offer *proto.Offer, known []world.Game) (world.Game, error) {
	isOffered := func(game world.Game) bool { return game.Identity() == offer.Identity }
	if isOffered(current) || !slices.ContainsFunc(known, isOffered) {
		if game := withOfferedSource(current, offer); isOffered(game) {
			return game, nil
		}
	}
	return Find(offer, known, false)
}

// Same reports whether a reload from one game to the other would change nothing.
func Same(a, b world.Game) bool {
	return a.Source == b.Source && a.Version == b.Version && asset.Same(a.Assets, b.Assets)
}

// Outline is all that an identity tells of a game for certain: its name, its version and its rate.
func Outline(identity string) world.Game {
	var game world.Game
	for line := range strings.Lines(identity) {
		switch what, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t"); what {
		case "name":
			game.Name = value
		case "version":
			game.Version, _ = strconv.Unquote(value)
		case "rate":
			game.Hz, _ = strconv.Atoi(value)
		}
	}
	return game
}

// FirstDifference names the first rule in which two identities differ.
// An identity has a line for each rule: its name, a tab, and its value or a "#" and its digest.
func FirstDifference(ours, theirs string) string {
	theirLines := strings.Split(theirs, "\n")
	for i, line := range strings.Split(ours, "\n") {
		if i >= len(theirLines) || line == theirLines[i] {
			continue
		}
		what, here, _ := strings.Cut(line, "\t")
		_, there, _ := strings.Cut(theirLines[i], "\t")
		if here == "" && what == "" { // ours has ended, and theirs goes on
			what, here, _ = strings.Cut(theirLines[i], "\t")
		}
		if strings.HasPrefix(here, "#") {
			return fmt.Sprintf("the game's %s differs", what)
		}
		if what == "version" {
			here, there = strings.Replace(here, `""`, "1, the default,", 1), strings.Replace(there, `""`, "1, the default,", 1)
		}
		return fmt.Sprintf("the game's %s is %.300s here and %.300s there", what, here, there)
	}
	return "the games differ"
}
