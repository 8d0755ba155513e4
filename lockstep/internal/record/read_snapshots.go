package record

// Reading a recording's states and worlds.

import (
	"bytes"
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"io"

	"github.com/tickbase/tickbase/lockstep/internal/compress"
	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
	"github.com/tickbase/tickbase/proto"
)

// errNoWorld is a snapshot whose world must be reached through the log before it.
var errNoWorld = errors.New("a snapshot has no world")

func (f *File) state(s segment) (proto.State, error) {
	var packed []byte
	if err := f.db.QueryRow("SELECT state FROM snapshot WHERE id = ?", s.id).Scan(&packed); err != nil {
		return proto.State{}, f.explain(err)
	}
	data, err := compress.Unpack(packed, f.format.MaxStateBytes())
	if err != nil {
		return proto.State{}, f.explain(err)
	}
	state, err := f.format.DecodeState(data)
	if err == nil && state.Tick != s.first {
		err = errors.New("a snapshot is not of the tick that it states")
	}
	return state, f.explain(err)
}

func (f *File) snapshot(s segment) (*snapshot.Snapshot, error) {
	if !s.hasWorld {
		return nil, errNoWorld
	}
	row := fmt.Sprint("snapshot WHERE id = ", s.id)
	stored, err := f.world(row)
	if err != nil && s.continues && f.wasDropped(row) {
		return nil, errNoWorld
	}
	return stored, err
}

// wasDropped reports whether a live writer has dropped a world since the file was opened.
func (f *File) wasDropped(row string) bool {
	return f.layout.inParts && f.db.QueryRow("SELECT 1 FROM "+row+" AND parts = 0").Scan(new(int)) == nil
}

// world reads that of a row, which is named as after FROM.
func (f *File) world(row string) (*snapshot.Snapshot, error) {
	if !f.layout.inParts {
		var packed []byte
		if err := f.db.QueryRow("SELECT world FROM " + row).Scan(&packed); err != nil {
			return nil, f.explain(err)
		}
		stored, err := snapshot.ReadPacked(bytes.NewReader(packed), f.limits.WorldBytes)
		return stored, f.explain(err)
	}
	parts := &partReader{db: f.db, of: "a snapshot"}
	if err := f.db.QueryRow("SELECT first_part, parts FROM "+row).Scan(&parts.next, &parts.left); err != nil {
		return nil, f.explain(err)
	}
	stored, err := snapshot.ReadPacked(parts, f.limits.WorldBytes)
	return stored, f.explain(cmp.Or(parts.err, err))
}

// partReader reads a packed world or an asset. It holds no lock between parts, so a live writer is not held up.
type partReader struct {
	db         *sql.DB
	of         string // for errors
	next, left int64
	rest       []byte
	err        error
}

func (r *partReader) Read(to []byte) (int, error) {
	for len(r.rest) == 0 && r.err == nil {
		if r.left <= 0 {
			return 0, io.EOF
		}
		r.err = r.readPart()
	}
	if r.err != nil {
		return 0, r.err
	}
	n := copy(to, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}

func (r *partReader) readPart() error {
	var sum int64
	err := r.db.QueryRow("SELECT checksum, bytes FROM part WHERE id = ?", r.next).Scan(&sum, &r.rest)
	r.next, r.left = r.next+1, r.left-1
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return fmt.Errorf("a part of %s is missing", r.of)
	case err == nil && sum != checksum(r.rest):
		return fmt.Errorf("a part of %s fails its checksum", r.of)
	}
	return err
}

// Desync returns the second world of a dump, or nil for any other recording.
func (f *File) Desync() (*Desync, error) {
	var d Desync
	err := f.db.QueryRow("SELECT tick, peer, note FROM desync").Scan(&d.Tick, &d.Peer, &d.Note)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err == nil {
		d.World, err = f.world("desync")
	}
	return &d, f.explain(err)
}
