package asset

import (
	"bytes"
	"errors"
	"math"

	"github.com/jfreymuth/vorbis"
)

// What the first and the third of a file's three headers start with.
const (
	vorbisFormatMark = "\x01vorbis"
	vorbisSetupMark  = "\x05vorbis"
)

type vorbisDecoder struct {
	codec          vorbis.Decoder
	first, packets oggPackets
	packet         []byte
	decoded        []float32
}

func openVorbis(data []byte) (decoder, format, error) {
	length, err := checkOggPages(data)
	if err != nil {
		return nil, format{}, err
	}
	d := &vorbisDecoder{packets: oggPackets{rest: data}}
	if err := d.readHeaders(); err != nil {
		return nil, format{}, err
	}
	d.first, d.decoded = d.packets, make([]float32, d.codec.BufferSize())
	f := format{rate: d.codec.SampleRate(), channels: d.codec.Channels(), length: int(min(length, math.MaxInt32))}
	return d, f, f.check()
}

// readHeaders passes over the second, which holds only comments.
func (d *vorbisDecoder) readHeaders() (err error) {
	var headers [3][]byte
	for i := range headers {
		headers[i], err = d.packets.appendNext(nil)
		if err != nil {
			return errCutShort
		}
	}
	if !bytes.HasPrefix(headers[0], []byte(vorbisFormatMark)) || !bytes.HasPrefix(headers[2], []byte(vorbisSetupMark)) {
		return errors.New("this Ogg holds something other than Vorbis sound, such as Opus: convert it to Ogg Vorbis")
	}
	if !hasVorbisBlocks(headers[0]) {
		return damaged("its blocks have an impossible size")
	}
	setup, err := safeVorbisSetup(headers[2])
	if err == nil {
		err = d.codec.ReadHeader(headers[0])
	}
	if err == nil {
		err = d.codec.ReadHeader(setup)
	}
	if err != nil {
		return damaged(err.Error())
	}
	return nil
}

// hasVorbisBlocks checks the two sizes of block, which are powers of 2.
func hasVorbisBlocks(header []byte) bool {
	const at, least, most = 28, 6, 13
	if len(header) <= at {
		return false
	}
	short, long := header[at]&0xF, header[at]>>4
	return least <= short && short <= long && long <= most
}

func (d *vorbisDecoder) next() (decoded []float32, err error) {
	d.packet, err = d.packets.appendNext(d.packet[:0])
	if err != nil || len(d.packet) == 0 {
		return nil, err
	}
	decoded, err = d.codec.DecodeInto(d.packet, d.decoded)
	if err != nil {
		return nil, damaged(err.Error())
	}
	return decoded, nil
}

func (d *vorbisDecoder) rewind() {
	d.codec.Clear()
	d.packets = d.first
}
