package asset

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
)

// The limits on a sound's samples in a second, for each channel.
const (
	minRate = 1000
	maxRate = 384_000
)

// triedSeconds is how much of a sound is decoded to check it, so that music does not slow a game's start.
// The rest of a WAV cannot fail, and that of an Ogg has its checksums.
const triedSeconds = 5

// Stereo is one moment of sound: left and right, each from -1 to 1.
type Stereo [2]float32

// format describes a sound. Its length counts the samples of one channel.
type format struct{ rate, channels, length int }

func (f format) check() error {
	switch {
	case f.channels < 1 || f.channels > 2:
		return fmt.Errorf("it has %d channels: use mono or stereo", f.channels)
	case f.rate < minRate || f.rate > maxRate:
		return fmt.Errorf("its rate is %d Hz: use %d to %d", f.rate, minRate, maxRate)
	case f.length < 1:
		return errors.New("it holds no sound")
	case f.length > maxSamples/f.channels:
		return fmt.Errorf("it lasts %d seconds: at its rate, the limit is %d", f.length/f.rate, maxSamples/f.channels/f.rate)
	}
	return nil
}

type decoder interface {
	// next decodes a little more, with the channels interleaved. The result lasts until the next call.
	next() ([]float32, error)
	rewind()
}

// Stream decodes a sound as it is played, so that long music takes no more memory than its file.
type Stream struct {
	format  format
	decoder decoder
	// decoded waits to be read, and position counts the moments that have been.
	decoded  []float32
	position int
}

// OpenSound takes a sound that has its content.
func (a Asset) OpenSound() (*Stream, error) { return openSound(a.Content.data) }

func openSound(data []byte) (_ *Stream, err error) {
	defer panicToError(&err)
	var s Stream
	switch {
	case bytes.HasPrefix(data, []byte("RIFF")):
		s.decoder, s.format, err = openWAV(data)
	case bytes.HasPrefix(data, []byte("OggS")):
		s.decoder, s.format, err = openVorbis(data)
	default:
		err = errNotSound
	}
	if err != nil {
		return nil, err
	}
	return &s, nil
}

var errNotSound = errors.New("the file is neither a WAV nor Ogg Vorbis: convert it to one of those")

// Rate is the number of moments in a second.
func (s *Stream) Rate() int { return s.format.rate }

// Read fills into, unless the sound ends first, with [io.EOF], or fails.
func (s *Stream) Read(into []Stereo) (n int, err error) {
	defer panicToError(&err)
	channels := s.format.channels
	for n < len(into) {
		if s.position == s.format.length {
			return n, io.EOF
		}
		for len(s.decoded) == 0 {
			s.decoded, err = s.decoder.next()
			if err != nil {
				return n, err
			}
		}
		into[n] = Stereo{inRange(s.decoded[0]), inRange(s.decoded[channels-1])}
		s.decoded = s.decoded[channels:]
		s.position++
		n++
	}
	return n, nil
}

func inRange(sample float32) float32 {
	if math.IsNaN(float64(sample)) {
		return 0
	}
	return max(-1, min(sample, 1))
}

// Rewind goes back to the start.
func (s *Stream) Rewind() {
	s.decoder.rewind()
	s.decoded, s.position = nil, 0
}

func checkSound(data []byte) (extent, error) {
	s, err := openSound(data)
	if err != nil {
		return extent{}, err
	}
	_, err = s.Read(make([]Stereo, min(triedSeconds*s.format.rate, s.format.length)))
	if err != nil && !errors.Is(err, io.EOF) {
		return extent{}, err
	}
	return extent{samples: s.format.length * s.format.channels}, nil
}
