// Package stored encodes the log and its state as recordings keep them.
//
// It is apart from package proto's encoding, which serves peers of one version
// and may change with it. What is stored must open for good, so each format has
// its own codec and its own limits, and neither changes once it is released.
// A new field or a higher limit needs a new format.
package stored

import (
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/proto/internal/wire"
)

// Version is the format that this release writes, and a recording's user_version.
// A later release may raise it, which is no break of the API.
const Version = 2

// Format is the codec of one version.
type Format struct {
	entry         func(*wire.Coder, *proto.Entry)
	state         func(*wire.Coder, *proto.State)
	maxStateBytes int64
}

var formats = map[int]Format{
	1: {entry: entry1, state: state1, maxStateBytes: maxStateBytes1},
	2: {entry: entry2, state: state2, maxStateBytes: maxStateBytes2},
}

// FormatOf returns the codec of a version, if this release has one.
func FormatOf(version int) (f Format, known bool) {
	f, known = formats[version]
	return f, known
}

// Latest is the format of [Version].
func Latest() Format { return formats[Version] }

// AppendEntry encodes an entry.
func (f Format) AppendEntry(buffer []byte, e proto.Entry) []byte {
	c := wire.Writer(buffer)
	f.entry(c, &e)
	return c.Data()
}

// ReadEntry decodes the entry that data starts with. An error wraps [proto.ErrMalformed].
func (f Format) ReadEntry(data []byte) (e proto.Entry, rest []byte, err error) {
	c := wire.Reader(data)
	f.entry(c, &e)
	return e, c.Data(), c.Err()
}

// EncodeState returns a state's bytes.
func (f Format) EncodeState(s *proto.State) []byte {
	c := wire.Writer(nil)
	f.state(c, s)
	return c.Data()
}

// DecodeState reads one whole state. An error wraps [proto.ErrMalformed].
func (f Format) DecodeState(data []byte) (proto.State, error) {
	var s proto.State
	c := wire.Reader(data)
	f.state(c, &s)
	return s, c.End()
}

// MaxStateBytes bounds an encoded state.
func (f Format) MaxStateBytes() int64 { return f.maxStateBytes }
