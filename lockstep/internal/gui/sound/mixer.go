// Package sound plays a game's sounds: a mixer, and the device that reads from it.
package sound

import (
	"cmp"
	"encoding/binary"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
)

const (
	// Rate is the number of moments in a second of the mix. A moment is a left and a right float32, little-endian.
	Rate        = 48_000
	momentBytes = 8
	// blockMoments are mixed at once, in 10 ms. A change of volume is spread over them, so that it does not click.
	blockMoments = Rate / 100
)

// cue is a sound that the game asks for.
type cue struct {
	world.Sound
	asset asset.Asset
	// loudness is how well it could be heard when it was asked for.
	loudness float32
}

func louderFirst(a, b cue) int { return cmp.Compare(b.loudness, a.loudness) }

// wanted is what the window last asked for.
type wanted struct {
	// starts wait for the next block: the loudest of each name.
	starts, loops []cue
	view          world.Area
	paused        bool
	speed         float64
	volume        float32
}

// Mixer turns frames into samples. One goroutine feeds it and another reads it, and neither waits for the other's work.
// The zero Mixer is silent, until it has been fed.
type Mixer struct {
	// The feeder's own.
	assets []asset.Asset
	sounds map[string]asset.Asset

	mu     sync.Mutex
	wanted wanted

	// The reader's own.
	voices  voices
	limiter limiter
	volume  float32
	block   [blockMoments]asset.Stereo
}

// Feed takes the game's assets, the frame of this refresh, and the master volume, from 0 to 1.
func (m *Mixer) Feed(assets []asset.Asset, frame *lockstep.Frame, volume float64) {
	m.follow(assets)
	m.mu.Lock()
	defer m.mu.Unlock()
	w := &m.wanted
	w.view, w.paused, w.speed, w.volume = frame.View, frame.Paused, frame.Speed, float32(volume)
	if volume > 0 {
		w.starts = m.addLoudest(w.starts, frame.Sounds, maxShots, sameName)
	}
	w.loops = m.addLoudest(w.loops[:0], frame.Loops, maxLoops, sameLoop)
}

// follow keeps up with reloads, and with contents that arrive.
func (m *Mixer) follow(assets []asset.Asset) {
	if slices.Equal(assets, m.assets) {
		return
	}
	m.assets, m.sounds = slices.Clone(assets), map[string]asset.Asset{}
	for _, a := range assets {
		if a.Kind == asset.KindSound && a.Content != nil {
			m.sounds[a.Name] = a
		}
	}
}

func sameName(a, b *world.Sound) bool { return a.Name == b.Name }
func sameLoop(a, b *world.Sound) bool { return a.Name == b.Name && a.ID == b.ID }

// addLoudest keeps cues in order of loudness, with no two the same, and at most limit of them.
func (m *Mixer) addLoudest(cues []cue, sounds []world.Sound, limit int, same func(a, b *world.Sound) bool) []cue {
	for i := range sounds {
		s := &sounds[i]
		heard := loudness(gainOf(s, m.wanted.view))
		if heard == 0 || len(cues) == limit && heard <= cues[limit-1].loudness {
			continue
		}
		twin := slices.IndexFunc(cues, func(c cue) bool { return same(&c.Sound, s) })
		if twin >= 0 && cues[twin].loudness >= heard {
			continue
		}
		file, known := m.sounds[s.Name]
		if !known {
			continue
		}
		if twin >= 0 {
			cues = slices.Delete(cues, twin, twin+1)
		}
		added := cue{Sound: *s, asset: file, loudness: heard}
		at, _ := slices.BinarySearchFunc(cues, added, louderFirst)
		cues = slices.Insert(cues, at, added)
		cues = cues[:min(len(cues), limit)]
	}
	return cues
}

func (m *Mixer) takeWanted() wanted {
	m.mu.Lock()
	defer m.mu.Unlock()
	w := m.wanted
	w.loops = slices.Clone(w.loops)
	m.wanted.starts = nil
	return w
}

// Read mixes at most one block, so that a device's buffer is topped up with the latest. It never ends.
func (m *Mixer) Read(p []byte) (int, error) {
	block := m.block[:min(len(p)/momentBytes, blockMoments)]
	if len(block) == 0 {
		return 0, io.ErrShortBuffer
	}
	w := m.takeWanted()
	clear(block)
	m.voices.mix(block, &w)
	for i, moment := range block {
		volume := between(m.volume, w.volume, float32(i+1)/float32(len(block)))
		volume *= m.limiter.gainFor(volume * loudness(moment))
		binary.LittleEndian.PutUint32(p[i*momentBytes:], math.Float32bits(volume*moment[0]))
		binary.LittleEndian.PutUint32(p[i*momentBytes+4:], math.Float32bits(volume*moment[1]))
	}
	m.volume = w.volume
	return len(block) * momentBytes, nil
}

func between(from, to, share float32) float32 { return from + (to-from)*share }

// limiter turns the whole mix down when it would clip, and slowly up again, which keeps the shape of its waves.
type limiter struct{ peak float32 }

const (
	ceiling = 0.99
	// peakDecay lets a peak fall to about a third in a quarter of a second.
	peakDecay = 1 - 4.0/Rate
)

func (l *limiter) gainFor(level float32) float32 {
	l.peak = max(level, l.peak*peakDecay, ceiling)
	return ceiling / l.peak
}
