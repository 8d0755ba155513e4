// Package gamelookup describes a game to a joiner or a recording, and finds it again from that.
package gamelookup

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

// ErrOtherGame means that this program lacks the rules of a session or a recording.
var ErrOtherGame = errors.New("other rules")

// Describe says which game this is. The source goes along only if it is the whole game.
func Describe(game world.Game) *proto.Offer {
	offer := &proto.Offer{Name: game.Name, Identity: game.Identity()}
	parsed, err := gamefile.Parse(game.File, []byte(game.Source))
	if err == nil && game.Init == nil && parsed.Identity() == offer.Identity {
		offer.File, offer.Source = filepath.Base(game.File), game.Source
	}
	return offer
}

// Find returns the game that an offer describes: one of those known or, unless
// strict, the offer's own source. Where both have the rules, strict takes the
// known game as it is, and otherwise the keys, drawing and bots are the offer's.
func Find(offer *proto.Offer, known []world.Game, strict bool) (world.Game, error) {
	err := fmt.Errorf("%w: it is %q, a Go game that this program does not have", ErrOtherGame, offer.Name)
	for _, game := range known {
		if game.Identity() == offer.Identity {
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
		if strings.HasPrefix(here, "#") {
			return fmt.Sprintf("the game's %s differs", what)
		}
		return fmt.Sprintf("the game's %s is %.300s here and %.300s there", what, here, there)
	}
	return "the games differ"
}
