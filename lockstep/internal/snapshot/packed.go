package snapshot

import (
	"crypto/subtle"
	"errors"
	"io"

	"github.com/tickbase/tickbase/lockstep/internal/compress"
	"github.com/tickbase/tickbase/world"
)

// tailBytes is the most that a snapshot has beyond its world's size.
const tailBytes = 16

// WritePacked writes the snapshot as a recording keeps it: its size as a varint, then one zstd frame.
func (s *Snapshot) WritePacked(to io.Writer) error { return s.WritePackedAgainst(to, nil) }

// WritePackedAgainst is WritePacked for the XOR with a snapshot that the reader has too,
// which packs to little if the two are much alike. That one may be nil.
func (s *Snapshot) WritePackedAgainst(to io.Writer, against *Snapshot) error {
	return compress.Write(to, xor(s.frozen.Reader(), against), s.Size())
}

// ReadPacked undoes [Snapshot.WritePacked]. Its errors are those of [Unpacker.Read].
func ReadPacked(from io.Reader, maxBytes int64) (*Snapshot, error) {
	return Unpacker{MaxBytes: maxBytes}.Read(from)
}

// Unpacker says how to read a packed snapshot. All but MaxBytes may be left out.
type Unpacker struct {
	// MaxBytes bounds the world.
	MaxBytes int64
	// Like is a snapshot that it is likely to have much in common with, which the two then share.
	Like *Snapshot
	// Against is the one that it was written against.
	Against *Snapshot
	// Progress is told of the unpacked bytes as they come.
	Progress func(done, total int64)
}

// Read takes memory only as the data comes. An error is the reader's own, or else
// wraps both a [*compress.Error] and one of [world.ErrFull] and [world.ErrDamaged].
func (u Unpacker) Read(from io.Reader) (*Snapshot, error) {
	var frozen *world.Frozen
	err := compress.Read(from, u.MaxBytes+tailBytes, func(data io.Reader, size int64) (err error) {
		if u.Progress != nil {
			data = WithProgress(data, size, u.Progress)
		}
		frozen, err = world.ReadFrozen(xor(data, u.Against), u.Like.frozenOrNil())
		return err
	})
	if fault, ok := errors.AsType[*compress.Error](err); ok {
		return nil, unusable{fault: fault}
	} else if err != nil {
		return nil, err
	}
	return &Snapshot{frozen: frozen}, nil
}

// unusable fails as [world.Restore] would, so that a user sees one kind of error for a bad snapshot.
type unusable struct{ fault *compress.Error }

func (u unusable) Error() string { return u.fault.Error() }

func (u unusable) Unwrap() []error {
	if u.fault.TooLarge {
		return []error{u.fault, world.ErrFull}
	}
	return []error{u.fault, world.ErrDamaged}
}

// WithProgress returns a reader that tells how much of a total has been read through it.
func WithProgress(data io.Reader, total int64, tell func(done, total int64)) io.Reader {
	return io.TeeReader(data, &progress{total: total, tell: tell})
}

type progress struct {
	done, total int64
	tell        func(done, total int64)
}

func (p *progress) Write(data []byte) (int, error) {
	p.done += int64(len(data))
	p.tell(p.done, p.total)
	return len(data), nil
}

// xor mixes a snapshot, if there is one, into the data for as long as both last.
func xor(data io.Reader, with *Snapshot) io.Reader {
	if with == nil {
		return data
	}
	return &xorReader{data: data, with: with.frozen.Reader()}
}

type xorReader struct {
	data, with io.Reader
	mask       [32 << 10]byte
}

func (r *xorReader) Read(into []byte) (int, error) {
	n, err := r.data.Read(into[:min(len(into), len(r.mask))])
	masked, _ := io.ReadFull(r.with, r.mask[:n]) // it can only end
	subtle.XORBytes(into, into[:masked], r.mask[:masked])
	return n, err
}
