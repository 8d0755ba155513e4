package record

// Which game a resume plays the recording under, and which it goes on with.

import (
	"fmt"
	"slices"

	"github.com/tickbase/tickbase/lockstep/internal/gamelookup"
	"github.com/tickbase/tickbase/world"
)

// gameToPlay is the recorded game itself or, if the program lacks that, its outline.
func (r Resume) gameToPlay(recorded gameRow) (game world.Game, isOutline bool) {
	if r.Game.Name != "" && r.Game.Identity() == recorded.Identity {
		return r.Game, false
	}
	game, err := gamelookup.Find(&recorded.Offer, r.Known, false)
	if err != nil {
		return recorded.outline(), true
	}
	return game, false
}

// upgradeFor is the game to upgrade a recorded one to. It is nil if the session goes on under the recorded rules.
func (s *search) upgradeFor(end leg) (*world.Game, error) {
	recorded := end.game()
	candidates, strict := s.Known, s.Game.Name != ""
	if strict {
		candidates = []world.Game{s.Game}
	}
	_, err := gamelookup.Find(&recorded.Offer, candidates, strict)
	if err == nil {
		return nil, nil
	}
	err = end.file.underOtherRules(err)
	i := slices.IndexFunc(candidates, func(game world.Game) bool { return game.Name == recorded.Name })
	if i < 0 {
		return nil, err
	}
	old, game := recorded.outline(), candidates[i]
	if refusal := old.CheckUpgrade(game); refusal != nil {
		return nil, &OtherVersion{fmt.Errorf("%w; it cannot be upgraded to %w", err, refusal)}
	}
	from, _ := old.VersionNumber()
	if version, _ := game.VersionNumber(); version == from && !s.wasReloadedAfter(end, game) {
		return nil, &OtherVersion{fmt.Errorf("%w; to upgrade it, raise @version, or a Go game's Version, to %d", err, from+1)}
	}
	return &game, nil
}

// wasReloadedAfter reports whether the session went on to a game, as when its host was killed before that one's world was on the disk.
func (s *search) wasReloadedAfter(end leg, game world.Game) bool {
	identity := game.Identity()
	for _, f := range s.files { // newest first
		for _, later := range f.games {
			if later.Identity == identity && (f != end.file || later.place > end.game().place) {
				return true
			}
		}
		if f == end.file {
			break
		}
	}
	return false
}

// OtherVersion is a recording of the right game, that cannot go on under the rules that it has now.
type OtherVersion struct{ error }

func (e *OtherVersion) Unwrap() error { return e.error }

// errNeedsOldRules is a tick that the outline of a game would have to run.
func errNeedsOldRules(p *Player) error {
	const text = "%s goes on after its last snapshot, with ticks that only the game's old version can run: " +
		"resume it with that version, and stop that again"
	advice := fmt.Sprintf("or give up those ticks, with --resume %s --at %d", p.file.Path, p.State.Tick)
	return &Salvageable{Cause: fmt.Errorf(text, p.file.Path), Advice: advice}
}

// equipResumed also mends an asset from the session's other recordings.
func (s *search) equipResumed(game world.Game, recorded gameRow) (_ world.Game, lost []string, _ error) {
	game, lost, err := equip(game, recorded, s.Known, s.files...)
	for _, path := range slices.Backward(s.Paths) {
		if err != nil || len(lost) == 0 {
			break
		}
		if other, openErr := Open(path, s.Limits); openErr == nil {
			game, lost, err = equip(game, recorded, nil, other)
			other.Close()
		}
	}
	return game, lost, err
}

// settleGame gives the world the game that was named, since the log may have reloaded its drawing, or else the recorded assets.
func (s *search) settleGame(w *world.World, end leg) (lostAssets []string, err error) {
	game := s.Game
	if game.Name == "" {
		game, lostAssets, err = s.equipResumed(w.Game(), end.game())
	}
	if err == nil {
		_, err = w.SetGame(game)
	}
	return lostAssets, err
}
