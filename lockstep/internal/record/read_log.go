package record

import (
	"errors"

	"github.com/tickbase/tickbase/proto"
)

var errLogMissing = errors.New("a part of the log is missing")

// logReader reads one segment's entries. It holds no lock between pieces, so a live writer is not held up.
type logReader struct {
	file    *File
	segment int
	// index is that of the next entry.
	index int64
	// ticks counts those that it has read.
	ticks int64
	// piece is the id of the last piece read, and rest what is left of it.
	piece int64
	rest  []byte
}

// readLog starts at a segment's first entry, which must have the given index.
func (f *File) readLog(segment int, index int64) logReader {
	return logReader{file: f, segment: segment, index: index, piece: f.segments[segment].pieceBefore}
}

// next returns nil at the segment's end.
func (r *logReader) next() (proto.Entry, error) {
	if s := r.file.segments[r.segment]; s.cut && s.first+r.ticks == s.last {
		return nil, nil
	}
	for len(r.rest) == 0 {
		if r.piece >= r.file.segments[r.segment].lastPiece {
			return nil, nil
		}
		if err := r.readPiece(); err != nil {
			return nil, r.file.explain(err)
		}
	}
	entry, rest, err := r.file.format.ReadEntry(r.rest)
	if _, isUpgrade := entry.(*proto.Upgrade); isUpgrade && err == nil {
		return nil, nil // the next segment starts with its world
	}
	if _, isTick := entry.(*proto.Tick); isTick {
		r.ticks++
	}
	r.index, r.rest = r.index+1, rest
	return entry, r.file.explain(err)
}

func (r *logReader) readPiece() error {
	const query = "SELECT id, first_entry, checksum, entries FROM log WHERE id > ? ORDER BY id LIMIT 1"
	var first, sum int64
	err := r.file.db.QueryRow(query, r.piece).Scan(&r.piece, &first, &sum, &r.rest)
	switch {
	case err != nil:
		return err
	case sum != checksum(r.rest):
		return errors.New("a part of the log fails its checksum")
	case first != r.index:
		return errLogMissing
	}
	return nil
}
