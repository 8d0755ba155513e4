package asset

// An Ogg file is pages. Each holds segments of up to 255 bytes, and a shorter one ends a packet.
// Reading those here lets a file be checked without decoding it, and its headers before the decoder sees them.

import (
	"bytes"
	"hash/crc32"
	"io"
	"math/bits"
)

const (
	oggHeadBytes   = 27
	oggFullSegment = 255
	oggChecksumAt  = 22
)

type oggPage struct {
	head, segmentSizes, body []byte
}

// cutOggPage takes the first page off data.
func cutOggPage(data []byte) (page oggPage, rest []byte, err error) {
	if len(data) < oggHeadBytes {
		return oggPage{}, nil, errCutShort
	}
	if !bytes.HasPrefix(data, []byte("OggS")) {
		return oggPage{}, nil, damaged("a page is out of place")
	}
	bodyAt := oggHeadBytes + int(data[oggHeadBytes-1])
	if len(data) < bodyAt {
		return oggPage{}, nil, errCutShort
	}
	end := bodyAt
	for _, size := range data[oggHeadBytes:bodyAt] {
		end += int(size)
	}
	if len(data) < end {
		return oggPage{}, nil, errCutShort
	}
	return oggPage{head: data[:oggHeadBytes], segmentSizes: data[oggHeadBytes:bodyAt], body: data[bodyAt:end]}, data[end:], nil
}

func (p oggPage) isLast() bool { return p.head[5]&4 != 0 }

// position counts the moments of sound up to the page's end.
func (p oggPage) position() int64 { return int64(littleEndian.Uint64(p.head[6:])) }

// checksum is Ogg's CRC, which is the usual one with its bits mirrored and nothing inverted.
func (p oggPage) checksum() uint32 {
	mirrored := bytes.Join([][]byte{p.head, p.segmentSizes, p.body}, nil)
	littleEndian.PutUint32(mirrored[oggChecksumAt:], 0)
	for i, b := range mirrored {
		mirrored[i] = bits.Reverse8(b)
	}
	return bits.Reverse32(^crc32.Update(^uint32(0), crc32.IEEETable, mirrored))
}

// checkOggPages gives the position of the last. What follows that, such as a tag, is ignored.
func checkOggPages(data []byte) (position int64, err error) {
	for {
		page, rest, err := cutOggPage(data)
		switch {
		case err != nil:
			return 0, err
		case page.checksum() != littleEndian.Uint32(page.head[oggChecksumAt:]):
			return 0, damaged("a checksum is wrong")
		case page.isLast():
			return page.position(), nil
		}
		data = rest
	}
}

// oggPackets is a place in a file, which can be copied to come back to.
type oggPackets struct {
	// page loses its segments as they are read.
	page oggPage
	rest []byte
}

// appendNext appends the next packet.
func (o *oggPackets) appendNext(packet []byte) (_ []byte, err error) {
	for {
		for len(o.page.segmentSizes) == 0 {
			if o.page.head != nil && o.page.isLast() {
				return nil, io.EOF
			}
			o.page, o.rest, err = cutOggPage(o.rest)
			if err != nil {
				return nil, err
			}
		}
		size := o.page.segmentSizes[0]
		packet = append(packet, o.page.body[:size]...)
		o.page.segmentSizes, o.page.body = o.page.segmentSizes[1:], o.page.body[size:]
		if size < oggFullSegment {
			return packet, nil
		}
	}
}
