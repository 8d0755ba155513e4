package record

import (
	"cmp"
	"database/sql"
	"errors"
	"slices"
)

// segment is a snapshot with the log that follows it.
type segment struct {
	id, first, last int64
	// game is the checksum of its game.
	game int64
	// continues is set if the log before it leads to its snapshot.
	continues bool
	// undoes is the first tick before it that a change of host took back, or 0. Cut means that this segment had such ticks.
	undoes int64
	cut    bool
	// hasWorld is false if the writer did not finish the snapshot's world, or has dropped it for a newer one.
	hasWorld bool
	// The pieces of its log have the ids after pieceBefore, up to lastPiece.
	pieceBefore, lastPiece int64
}

// readOutline lists the segments. After an error, those that it could read are listed.
func (f *File) readOutline() error {
	err := cmp.Or(f.listSnapshots(), f.listPieces())
	f.dropUnreachable()
	f.dropUndone()
	if err == nil && len(f.segments) == 0 {
		err = errors.New("it has no snapshot")
	}
	return f.explain(err)
}

func (f *File) listSnapshots() error {
	query := "SELECT id, tick, continues, 0, true, 0 FROM snapshot ORDER BY id"
	if f.layout.inParts {
		query = "SELECT id, tick, continues, undoes, parts > 0, game FROM snapshot ORDER BY id"
	}
	return f.eachRow(query, func(row *sql.Rows) error {
		var s segment
		if err := row.Scan(&s.id, &s.first, &s.continues, &s.undoes, &s.hasWorld, &s.game); err != nil {
			return err
		}
		s.last = s.first
		f.segments = append(f.segments, s)
		return nil
	})
}

// listPieces reads the log from its start, and through no index, so that damage hides only what comes after it.
func (f *File) listPieces() error {
	byID := map[int64]*segment{}
	for i, s := range f.segments {
		byID[s.id] = &f.segments[i]
	}
	return f.eachRow("SELECT id, snapshot_id, last_tick FROM log ORDER BY id", func(row *sql.Rows) error {
		var piece, snapshot, last int64
		if err := row.Scan(&piece, &snapshot, &last); err != nil {
			return err
		}
		s := byID[snapshot]
		if s == nil { // a live writer has added it since
			return nil
		}
		if s.lastPiece == 0 {
			s.pieceBefore = piece - 1
		}
		s.lastPiece, s.last = piece, last
		return nil
	})
}

func (f *File) eachRow(query string, visit func(*sql.Rows) error) error {
	rows, err := f.db.Query(query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// dropUnreachable ends the outline at a gap whose far side got no world before the writer was killed.
func (f *File) dropUnreachable() {
	if len(f.segments) > 0 {
		f.segments[0].continues = false
	}
	if i := slices.IndexFunc(f.segments, func(s segment) bool { return !s.hasWorld && !s.continues }); i >= 0 {
		f.segments = f.segments[:i]
	}
}

// dropUndone leaves out the ticks that a change of host took back, so that all peers' recordings tell of one game.
func (f *File) dropUndone() {
	var kept []segment
	for _, s := range f.segments {
		if s.undoes > 0 {
			kept = slices.DeleteFunc(kept, func(before segment) bool { return before.first >= s.undoes })
			for i := range kept {
				if kept[i].last >= s.undoes {
					kept[i].last, kept[i].cut = s.undoes-1, true
				}
			}
		}
		kept = append(kept, s)
	}
	f.segments = kept
}
