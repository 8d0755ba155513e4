package record

// The games of a recording. It has more than one if the session was reloaded.

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/tickbase/tickbase/lockstep/internal/gamelookup"
	"github.com/tickbase/tickbase/world"
)

var errGameDamaged = errors.New("its game fails its checksum")

// outline is enough of the game to open a snapshot and to upgrade it, but not to run a tick.
func (g gameRow) outline() world.Game {
	game := gamelookup.Outline(g.Identity)
	game.Setup = g.setup
	return game
}

// readGames keeps those that are whole, also after an error. Format 1 has one, under the checksum 0.
func (f *File) readGames() error {
	err := f.eachRow("SELECT * FROM game", func(row *sql.Rows) error {
		g := gameRow{place: len(f.games)}
		var sum int64
		cells := []any{&g.Name, &g.hz, &g.Identity, &g.File, &g.Source, &g.sqlite}
		if f.layout.manyGames {
			cells = append(cells, &g.setup, &g.Assets, &sum)
		}
		if err := row.Scan(cells...); err != nil {
			return err
		}
		if !f.layout.manyGames || sum == g.checksum() {
			f.games[sum] = g
		}
		return nil
	})
	for _, s := range f.segments {
		if _, found := f.games[s.game]; !found && err == nil {
			err = errGameDamaged
		}
	}
	first := f.games[f.segments[0].game]
	f.Offer, f.Hz, f.SQLite = first.Offer, first.hz, first.sqlite
	return f.explain(err)
}

// Game finds the game with which the recording starts, as [gamelookup.Find] does. If it is strict,
// any of the recording's games may be the known one. Players look among the known for the others too.
func (f *File) Game(known []world.Game, strict bool) (world.Game, error) {
	f.known = known
	for _, game := range known {
		if strict && f.hasRules(game.Identity()) {
			f.insisted = &game
			return game, nil
		}
	}
	game, err := gamelookup.Find(&f.Offer, known, strict)
	if err != nil {
		return game, f.underOtherRules(err)
	}
	game, _, err = equip(game, f.games[f.segments[0].game], known, f)
	return game, err
}

// SharesRules reports whether two recordings have a game in common. A peer that was away may have missed some.
func (f *File) SharesRules(other *File) bool {
	for _, g := range f.games {
		if other.hasRules(g.Identity) {
			return true
		}
	}
	return false
}

// hasRules reports whether any part of the recording is of a game with that identity.
func (f *File) hasRules(identity string) bool {
	for _, g := range f.games {
		if g.Identity == identity {
			return true
		}
	}
	return false
}

// HasOtherRules reports whether a part of the recording is not of the game that [File.Game] has insisted on.
func (f *File) HasOtherRules() bool {
	return f.insisted != nil && slices.ContainsFunc(f.segments, func(s segment) bool { return !f.insistsFor(s) })
}

// insistsFor reports whether a segment has the rules of the game that was insisted on, and so is played with that very game.
func (f *File) insistsFor(s segment) bool {
	return f.insisted != nil && f.games[s.game].Identity == f.insisted.Identity()
}

// gameOf is the game of a segment, given that of any other.
func (f *File) gameOf(segment int, other world.Game) (world.Game, error) {
	if len(f.games) == 1 {
		return other, nil
	}
	if f.insistsFor(f.segments[segment]) {
		return *f.insisted, nil
	}
	recorded := f.games[f.segments[segment].game]
	game, err := gamelookup.Follow(other, &recorded.Offer, f.known)
	if err != nil {
		return game, f.underOtherRules(err)
	}
	game, _, err = equip(game, recorded, append([]world.Game{other}, f.known...), f)
	return game, err
}

func (f *File) underOtherRules(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s was recorded under %w", f.Path, err)
}
