package sound

// Which sounds play, of all that a game asks for.

import (
	"slices"

	"github.com/tickbase/tickbase/world/asset"
)

const (
	// maxLoops and maxShots bound the voices that loop, and those that play once. The loudest are kept.
	maxLoops = 16
	maxShots = 32
	// maxShotsOfOne keeps one busy sound from taking every voice.
	maxShotsOfOne = 6
	// restartGap is the least time between two starts of one sound, 40 ms. It grows with the speed, up to maxThinning times.
	restartGap  = Rate / 25
	maxThinning = 8
	// muchLouder lets a sound start within that gap, so that a far one does not hide a near one.
	muchLouder = 2
	// maxSpareStreams bounds those that are kept for another voice, since opening an Ogg takes milliseconds.
	maxSpareStreams = 64
)

// voices belong to the goroutine that reads the mixer.
type voices struct {
	loops, shots []*voice
	// ending voices fade out in this block.
	ending []*voice
	spare  []spareStream
	// now counts the moments that have been mixed.
	now int64
	// recent are the starts that may still hold another back, oldest first.
	recent []start
}

type start struct {
	name     string
	at       int64
	loudness float32
}

type spareStream struct {
	file   asset.Sum
	stream *asset.Stream
}

// mix adds a block of every voice.
func (vs *voices) mix(block []asset.Stereo, w *wanted) {
	if !w.paused {
		vs.followLoops(w.loops)
	}
	gap := int64(restartGap * max(1, min(w.speed, maxThinning)))
	vs.recent = slices.DeleteFunc(vs.recent, func(s start) bool { return vs.now-s.at >= gap })
	for _, c := range w.starts {
		vs.startShot(c)
	}
	for _, v := range vs.loops {
		switch {
		case !w.paused:
			v.addTo(block, gainOf(&v.Sound, w.view))
		case loudness(v.gain) > 0: // it fades out, and then keeps its place
			v.addTo(block, asset.Stereo{})
		}
	}
	for _, v := range vs.shots {
		v.addTo(block, gainOf(&v.Sound, w.view))
	}
	vs.shots = vs.endThose(vs.shots, func(v *voice) bool { return v.finished })
	for _, v := range vs.ending {
		v.addTo(block, asset.Stereo{})
		vs.keepSpare(v)
	}
	vs.ending = nil
	vs.now += int64(len(block))
}

func (vs *voices) endThose(from []*voice, ends func(*voice) bool) (kept []*voice) {
	return slices.DeleteFunc(from, func(v *voice) bool {
		if !ends(v) {
			return false
		}
		vs.ending = append(vs.ending, v)
		return true
	})
}

func (vs *voices) followLoops(cues []cue) {
	vs.loops = vs.endThose(vs.loops, func(v *voice) bool { return !slices.ContainsFunc(cues, v.playsLoop) })
	for _, c := range cues {
		i := slices.IndexFunc(vs.loops, func(v *voice) bool { return v.playsLoop(c) })
		if i >= 0 {
			vs.loops[i].cue = c
		} else {
			vs.loops = append(vs.loops, newVoice(c, vs.open(c.asset), true))
		}
	}
}

func (vs *voices) startShot(c cue) {
	heldBack := slices.ContainsFunc(vs.recent, func(s start) bool { return s.name == c.Name && c.loudness < muchLouder*s.loudness })
	if heldBack || !vs.makeRoomFor(c) {
		return
	}
	vs.recent = append(vs.recent, start{name: c.Name, at: vs.now, loudness: c.loudness})
	vs.shots = append(vs.shots, newVoice(c, vs.open(c.asset), false))
}

// makeRoomFor ends the quietest rival if there are too many, and of equals the oldest, unless the newcomer is quieter still.
func (vs *voices) makeRoomFor(c cue) bool {
	rivals := slices.DeleteFunc(slices.Clone(vs.shots), func(v *voice) bool { return v.Name != c.Name })
	if len(rivals) < maxShotsOfOne {
		if len(vs.shots) < maxShots {
			return true
		}
		rivals = vs.shots
	}
	quietest := slices.MaxFunc(rivals, func(a, b *voice) int { return louderFirst(a.cue, b.cue) })
	if quietest.loudness > c.loudness {
		return false
	}
	vs.shots = vs.endThose(vs.shots, func(v *voice) bool { return v == quietest })
	return true
}

// open returns nil if it fails, which a file that has been checked does not.
func (vs *voices) open(sound asset.Asset) *asset.Stream {
	i := slices.IndexFunc(vs.spare, func(s spareStream) bool { return s.file == sound.Content.Sum() })
	if i < 0 {
		stream, _ := sound.OpenSound()
		return stream
	}
	stream := vs.spare[i].stream
	vs.spare = slices.Delete(vs.spare, i, i+1)
	stream.Rewind()
	return stream
}

func (vs *voices) keepSpare(v *voice) {
	if len(vs.spare) == maxSpareStreams {
		vs.spare = slices.Delete(vs.spare, 0, 1)
	}
	if v.stream != nil {
		vs.spare = append(vs.spare, spareStream{file: v.asset.Content.Sum(), stream: v.stream})
	}
}
