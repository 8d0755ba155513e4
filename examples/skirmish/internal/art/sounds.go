package main

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
)

const sampleRate = 16000

// A voice gives its level, from -1 to 1, some seconds after it starts.
type voice func(t float64) float64

func sounds() map[string][]float64 {
	return map[string][]float64{
		"click":   record(0.08, tone(880, 60, 0.5, 0.2)),
		"order":   record(0.25, tone(440, 30, 0.4, 0.1), after(0.06, tone(660, 25, 0.4, 0.1))),
		"sword":   record(0.3, hiss(0.8, 50, 0.4), tone(1870, 20, 0.2), tone(2790, 16, 0.14), tone(4130, 26, 0.1)),
		"bow":     record(0.25, tone(196, 28, 0.3, 0.2, 0.1), after(0.02, hiss(0.35, 18, 0.35))),
		"pick":    record(0.15, hiss(0.5, 90, 0.4), tone(1320, 45, 0.25, 0, 0.1)),
		"gold":    record(0.35, tone(1568, 22, 0.2), after(0.06, tone(2093, 16, 0.2))),
		"fall":    record(0.3, tone(98, 16, 0.5, 0.2), hiss(0.08, 16, 0.9)),
		"ruin":    record(1, tone(55, 6, 0.3, 0.2), hiss(0.05, 5, 1.6), after(0.2, hiss(0.15, 8, 0.5))),
		"made":    record(0.6, lute(67), after(0.1, lute(74))),
		"horn":    record(1.3, brass(55, 0.35), after(0.3, brass(62, 0.9))),
		"fanfare": record(1.6, brass(62, 0.2), after(0.18, brass(66, 0.2)), after(0.36, brass(69, 0.2)), after(0.54, brass(74, 1))),
		"tune":    tune(),
	}
}

// record mixes voices.
func record(seconds float64, voices ...voice) []float64 {
	samples := make([]float64, int(math.Round(seconds*sampleRate)))
	for i := range samples {
		for _, v := range voices {
			samples[i] += v(float64(i) / sampleRate)
		}
	}
	return samples
}

func after(seconds float64, v voice) voice {
	return func(t float64) float64 {
		if t < seconds {
			return 0
		}
		return v(t - seconds)
	}
}

// tone has a level for each harmonic, and dies away the faster the higher its decay is.
func tone(hertz, decay float64, harmonics ...float64) voice {
	return func(t float64) (level float64) {
		for i, h := range harmonics {
			level += h * math.Sin(2*math.Pi*hertz*float64(i+1)*t)
		}
		return level * clamp(t*400) * math.Exp(-decay*t)
	}
}

// hiss is noise, with a brightness from 0 to 1.
func hiss(brightness, decay, volume float64) voice {
	random, level := rand.New(rand.NewPCG(2, 2)), 0.0
	return func(t float64) float64 {
		level += brightness * (2*random.Float64() - 1 - level)
		return volume * level * math.Exp(-decay*t)
	}
}

// pitch is that of a MIDI note.
func pitch(note float64) float64 { return 440 * math.Exp2((note-69)/12) }

func lute(note float64) voice { return tone(pitch(note), 5, 0.2, 0.08, 0.04, 0.015) }

func brass(note, seconds float64) voice {
	steady := tone(pitch(note), 0.5, 0.2, 0.16, 0.1, 0.06, 0.03)
	return func(t float64) float64 { return steady(t) * clamp(t*20) * clamp((seconds-t)*8) }
}

// tune is four chords on a lute. What rings on past its end is added to its start, so it loops without a click.
func tune() []float64 {
	const beat = 0.3
	notes := []float64{50, 57, 62, 65, 69, 65, 48, 55, 60, 64, 67, 64, 46, 53, 58, 62, 65, 62, 48, 55, 60, 67, 64, 60}
	samples := record(beat * float64(len(notes)))
	for i, note := range notes {
		for j, level := range record(1.5, lute(note)) {
			samples[(i*len(samples)/len(notes)+j)%len(samples)] += level
		}
	}
	return samples
}

// wav is a file of 16-bit mono samples.
func wav(samples []float64) []byte {
	le, size := binary.LittleEndian, uint32(2*len(samples))
	file := le.AppendUint32([]byte("RIFF"), 36+size)
	file = le.AppendUint32(append(file, "WAVEfmt "...), 16)
	file = le.AppendUint16(le.AppendUint16(file, 1), 1) // PCM, one channel
	file = le.AppendUint32(le.AppendUint32(file, sampleRate), 2*sampleRate)
	file = le.AppendUint16(le.AppendUint16(file, 2), 16) // bytes and bits in a sample
	file = le.AppendUint32(append(file, "data"...), size)
	for _, level := range samples {
		file = le.AppendUint16(file, uint16(int16(min(max(level, -1), 1)*math.MaxInt16)))
	}
	return file
}
