package asset

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
)

var littleEndian = binary.LittleEndian

// The codes of a WAV's encodings.
const (
	wavInteger    = 1
	wavFloat      = 3
	wavExtensible = 0xFFFE
)

// wavOpenEnded is the least of the sizes that programs give a chunk when they write to a pipe, and cannot know it.
const wavOpenEnded = 0x7FFF0000

type wavEncoding struct{ code, bytes int }

var wavSampleReaders = map[wavEncoding]func([]byte) float32{
	{wavInteger, 1}: func(b []byte) float32 { return (float32(b[0]) - 128) / (1 << 7) },
	{wavInteger, 2}: func(b []byte) float32 { return float32(int16(littleEndian.Uint16(b))) / (1 << 15) },
	{wavInteger, 3}: func(b []byte) float32 {
		return float32(int32(int8(b[2]))<<16|int32(littleEndian.Uint16(b))) / (1 << 23)
	},
	{wavInteger, 4}: func(b []byte) float32 { return float32(int32(littleEndian.Uint32(b))) / (1 << 31) },
	{wavFloat, 4}:   func(b []byte) float32 { return math.Float32frombits(littleEndian.Uint32(b)) },
	{wavFloat, 8}:   func(b []byte) float32 { return float32(math.Float64frombits(littleEndian.Uint64(b))) },
}

type wavDecoder struct {
	samples, unread []byte
	sampleBytes     int
	readSample      func([]byte) float32
	decoded         [512]float32
}

func openWAV(data []byte) (decoder, format, error) {
	header, samples, err := wavChunks(data)
	if err != nil {
		return nil, format{}, err
	}
	const plainBytes, extensibleBytes = 16, 40
	if len(header) < plainBytes {
		return nil, format{}, damaged("it does not say how it is encoded")
	}
	f := format{channels: int(littleEndian.Uint16(header[2:])), rate: int(littleEndian.Uint32(header[4:]))}
	code, bits := int(littleEndian.Uint16(header)), int(littleEndian.Uint16(header[14:]))
	if code == wavExtensible && len(header) >= extensibleBytes {
		code = int(littleEndian.Uint16(header[24:]))
	}
	d := &wavDecoder{samples: samples, unread: samples, sampleBytes: (bits + 7) / 8}
	d.readSample = wavSampleReaders[wavEncoding{code, d.sampleBytes}]
	if d.readSample == nil {
		return nil, format{}, fmt.Errorf("this WAV is compressed or unusual (encoding %d, %d bits): save it as PCM, or as Ogg Vorbis", code, bits)
	}
	f.length = len(samples) / d.sampleBytes / max(f.channels, 1)
	return d, f, f.check()
}

// wavChunks finds the two chunks that matter.
func wavChunks(data []byte) (header, samples []byte, err error) {
	const fileHeadBytes, chunkHeadBytes = 12, 8
	if len(data) < fileHeadBytes || string(data[8:fileHeadBytes]) != "WAVE" {
		return nil, nil, errNotSound
	}
	for rest := data[fileHeadBytes:]; header == nil || samples == nil; {
		if len(rest) < chunkHeadBytes {
			return nil, nil, errCutShort
		}
		name, size := string(rest[:4]), int64(littleEndian.Uint32(rest[4:]))
		rest = rest[chunkHeadBytes:]
		if size >= wavOpenEnded && name == "data" {
			size = int64(len(rest))
		}
		switch {
		case size > int64(len(rest)):
			return nil, nil, errCutShort
		case name == "fmt ":
			header = rest[:size]
		case name == "data":
			samples = rest[:size]
		}
		rest = rest[min(size+size%2, int64(len(rest))):] // a chunk is padded to an even size
	}
	return header, samples, nil
}

func (d *wavDecoder) next() ([]float32, error) {
	n := min(len(d.decoded), len(d.unread)/d.sampleBytes)
	if n == 0 {
		return nil, io.EOF
	}
	for i := range n {
		d.decoded[i] = d.readSample(d.unread)
		d.unread = d.unread[d.sampleBytes:]
	}
	return d.decoded[:n], nil
}

func (d *wavDecoder) rewind() { d.unread = d.samples }
