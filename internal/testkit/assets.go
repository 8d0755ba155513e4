package testkit

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/png"
	"math"
)

// WAV makes a mono file of floats.
func WAV(rate, length int, sample func(seconds float64) float64) []byte {
	const float, sampleBytes = 3, 4
	var samples []byte
	for i := range length {
		samples = binary.LittleEndian.AppendUint32(samples, math.Float32bits(float32(sample(float64(i)/float64(rate)))))
	}
	return RIFF(Chunk("fmt ", WAVFormat(float, 1, rate, sampleBytes)), Chunk("data", samples))
}

// WAVFormat is the content of a WAV's chunk "fmt ".
func WAVFormat(encoding, channels, rate, sampleBytes int) []byte {
	const pair = 1 << 16 // two fields of 16 bits go in one of 32
	var format []byte
	for _, field := range []int{encoding + pair*channels, rate, rate * channels * sampleBytes, channels*sampleBytes + pair*8*sampleBytes} {
		format = binary.LittleEndian.AppendUint32(format, uint32(field))
	}
	return format
}

// RIFF makes a WAV of chunks.
func RIFF(chunks ...[]byte) []byte {
	return Chunk("RIFF", append([]byte("WAVE"), bytes.Join(chunks, nil)...))
}

// Chunk is a part of a WAV.
func Chunk(name string, content []byte) []byte {
	chunk := append(binary.LittleEndian.AppendUint32([]byte(name), uint32(len(content))), content...)
	return append(chunk, make([]byte, len(content)%2)...)
}

// PNG makes a black picture.
func PNG(width, height int) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, width, height))) // a buffer takes anything
	return file.Bytes()
}
