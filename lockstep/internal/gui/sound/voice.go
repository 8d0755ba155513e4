package sound

import (
	"errors"
	"io"

	"github.com/tickbase/tickbase/world/asset"
)

// voice is one sound that is playing. It changes the file's rate to the mixer's.
type voice struct {
	cue
	stream *asset.Stream
	loops  bool
	// gain is what the last block ended with.
	gain     asset.Stereo
	started  bool
	finished bool

	decoded [256]asset.Stereo
	unread  []asset.Stereo
	// around holds four moments of the file. The voice is between the middle two, phase of the way.
	around [4]asset.Stereo
	phase  float64
}

func newVoice(c cue, stream *asset.Stream, loops bool) *voice {
	const toFirstMoment = 3
	return &voice{cue: c, stream: stream, loops: loops, finished: stream == nil, phase: toFirstMoment}
}

// playsLoop is false once a reload has changed the file.
func (v *voice) playsLoop(c cue) bool {
	return sameLoop(&v.Sound, &c.Sound) && v.asset.Content.Sum() == c.asset.Content.Sum()
}

// addTo adds the voice's next moments, while its gain glides to a new one.
func (v *voice) addTo(block []asset.Stereo, gain asset.Stereo) {
	if v.finished {
		return
	}
	if !v.started && !v.loops { // fading in would blunt a click or a shot
		v.gain = gain
	}
	step := float64(v.stream.Rate()) / Rate
	for i := range block {
		for ; v.phase >= 1; v.phase-- {
			v.around = [4]asset.Stereo{v.around[1], v.around[2], v.around[3], v.next()}
		}
		share := float32(i+1) / float32(len(block))
		for ear := range gain {
			block[i][ear] += between(v.gain[ear], gain[ear], share) * v.interpolate(ear)
		}
		v.phase += step
	}
	v.gain, v.started = gain, true
}

// interpolate follows a Catmull-Rom curve, which adds much less hiss than a straight line.
func (v *voice) interpolate(ear int) float32 {
	a, b, c, d := v.around[0][ear], v.around[1][ear], v.around[2][ear], v.around[3][ear]
	t := float32(v.phase)
	return b + t/2*(c-a+t*(2*a-5*b+4*c-d+t*(3*(b-c)+d-a)))
}

// next is silence once the sound has ended or failed.
func (v *voice) next() asset.Stereo {
	if len(v.unread) == 0 && !v.finished {
		n, err := v.stream.Read(v.decoded[:])
		if n == 0 && v.loops && errors.Is(err, io.EOF) {
			v.stream.Rewind()
			n, _ = v.stream.Read(v.decoded[:])
		}
		v.unread, v.finished = v.decoded[:n], n == 0
	}
	if v.finished {
		return asset.Stereo{}
	}
	moment := v.unread[0]
	v.unread = v.unread[1:]
	return moment
}
