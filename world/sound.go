package world

import (
	"cmp"
	"fmt"

	"github.com/tickbase/tickbase/world/asset"
)

// Sound is something to play.
type Sound struct {
	// Name is that of one of the game's sounds.
	Name string
	// Volume is from 0 to 1. The zero Volume stands for 1.
	Volume float64
	// Placed makes it come from X, Y in the world, and so fade as the camera moves away.
	Placed bool
	X, Y   float64
	// Loop plays it round and round, for as long as each tick gives one with that Name and ID.
	Loop bool
	ID   int64
}

// Audio is one part of what a game sounds like. Make one with [AudioSQL] or [AudioGo].
type Audio struct {
	sql string
	run func(*View) ([]Sound, error)
}

// AudioSQL plays a sound for each row of read-only queries, which have the parameters of [DrawSQL].
// Columns are sound and, optionally, volume, x, y, loop and id.
func AudioSQL(sql string) Audio { return Audio{sql: sql} }

// AudioGo plays what a function returns. It is called after each tick, on a peer that listens.
func AudioGo(play func(*View) ([]Sound, error)) Audio { return Audio{run: play} }

// maxSounds bounds those of one tick, or of one section's run.
const maxSounds = 100_000

// Sounds runs the game's audio and appends what it plays to sounds.
func (v *View) Sounds(sounds []Sound) ([]Sound, error) {
	if v.fatal != nil {
		return sounds, v.fatal
	}
	w := v.w
	v.stream = w.enter(audioName, w.tick, 1)
	for _, a := range w.game.Audio {
		from := len(sounds)
		var err error
		if a.run != nil {
			err = callGo(audioName, func() error {
				played, err := a.run(v)
				sounds = append(sounds, played...)
				return cmp.Or(err, w.game.checkSounds(played))
			})
		} else {
			err = w.blame(audioName, v.query(a.sql, nil, &w.rows, v.reading(func(r *rowReader) (err error) {
				from := len(sounds)
				sounds, err = appendSounds(sounds, r)
				return cmp.Or(err, w.game.checkSounds(sounds[from:]))
			})))
		}
		if err != nil {
			return sounds[:from], err
		}
	}
	return sounds, nil
}

// appendSounds passes over a row that has no sound, or no volume.
func appendSounds(sounds []Sound, r *rowReader) ([]Sound, error) {
	if len(sounds)+r.rows.Len() > maxSounds {
		return sounds, fmt.Errorf("%w: more than %d sounds at once", ErrLimit, maxSounds)
	}
	name, volume, x, y, loop, id := r.column("sound"), r.column("volume"), r.column("x"), r.column("y"), r.column("loop"), r.column("id")
	for r.next() {
		s := Sound{
			Name: r.text(name), Volume: min(r.number(volume), 1), Placed: !r.isNull(x) && !r.isNull(y), X: r.number(x), Y: r.number(y),
			Loop: r.number(loop) != 0, ID: r.id(id),
		}
		if !r.isNull(name) && (r.isNull(volume) || s.Volume > 0) {
			sounds = append(sounds, s)
		}
	}
	return sounds, r.err
}

func (g *Game) checkSounds(sounds []Sound) error {
	for _, s := range sounds {
		if _, err := g.findAsset(asset.KindSound, s.Name); err != nil {
			return err
		}
	}
	return nil
}
