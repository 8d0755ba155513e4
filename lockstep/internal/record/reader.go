package record

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"slices"

	driver "github.com/mattn/go-sqlite3"

	"github.com/tickbase/tickbase/lockstep/internal/compress"
	"github.com/tickbase/tickbase/lockstep/internal/gamelookup"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/proto/stored"
	"github.com/tickbase/tickbase/world"
)

// File is a recording, as far as it was written when it was opened.
type File struct {
	Path   string
	Offer  proto.Offer
	Hz     int
	SQLite string

	db       *sql.DB
	format   stored.Format
	limits   world.Limits
	segments []segment
}

// segment is a snapshot with the log that follows it.
type segment struct {
	id, first, last int64
	// continues is set if the log before it leads to its snapshot.
	continues bool
	lastPiece int64
}

// Open reads a recording's outline. Close it when done.
func Open(path string, limits world.Limits) (*File, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("%w %s: %w", ErrUnreadable, path, errors.Unwrap(err))
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%w %s: it is not a file", ErrUnreadable, path)
	}
	// Not read-only, because a killed writer's journal has to be rolled back.
	db, err := connect(path, "_query_only=on")
	if err != nil {
		return nil, err
	}
	f := &File{Path: path, db: db, limits: replica.Loose(limits)}
	err = f.checkFormat()
	if err == nil {
		err = f.readOutline()
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Close closes the file.
func (f *File) Close() { _ = f.db.Close() }

func (f *File) unreadable(why string) error {
	return fmt.Errorf("%w %s: %s", ErrUnreadable, f.Path, why)
}

func (f *File) damaged(cause error) error {
	if cause == nil {
		return nil
	}
	return f.unreadable(fmt.Sprintf("it is damaged (%v)", cause))
}

// checkFormat also picks the codec of the file's version.
func (f *File) checkFormat() error {
	var application, version int
	err := f.db.QueryRow("PRAGMA application_id").Scan(&application)
	failure, _ := errors.AsType[driver.Error](err)
	if failure.Code == driver.ErrNotADB || err == nil && application != applicationID {
		return f.unreadable("it is not a Tickbase recording")
	}
	err = errors.Join(err, f.db.QueryRow("PRAGMA user_version").Scan(&version))
	if err == nil && version > stored.Version {
		return f.unreadable(fmt.Sprintf("it has format version %d, newer than this program's %d: update Tickbase", version, stored.Version))
	}
	format, known := stored.FormatOf(version)
	if err != nil || !known {
		return f.damaged(errors.New("its header is wrong, or it is cut short"))
	}
	f.format = format
	for _, definition := range schema {
		if err := f.db.QueryRow("SELECT 1 FROM sqlite_schema WHERE sql = ?", definition).Scan(new(int)); err != nil {
			return f.damaged(errors.New("a table is missing or changed"))
		}
	}
	return nil
}

func (f *File) readOutline() error {
	o := &f.Offer
	if err := f.db.QueryRow("SELECT * FROM game").Scan(&o.Name, &f.Hz, &o.Identity, &o.File, &o.Source, &f.SQLite); err != nil {
		return f.damaged(err)
	}
	rows, err := f.db.Query(`
		SELECT s.id, s.tick, coalesce(l.last_tick, s.tick), s.continues, coalesce(l.id, 0) FROM snapshot s
		LEFT JOIN log l ON l.id = (SELECT max(id) FROM log WHERE snapshot_id = s.id) ORDER BY s.id`)
	if err != nil {
		return f.damaged(err)
	}
	defer rows.Close()
	for rows.Next() {
		var s segment
		if err := rows.Scan(&s.id, &s.first, &s.last, &s.continues, &s.lastPiece); err != nil {
			return f.damaged(err)
		}
		f.segments = append(f.segments, s)
	}
	if rows.Err() == nil && len(f.segments) == 0 {
		return f.damaged(errors.New("it has no snapshot"))
	}
	return f.damaged(rows.Err())
}

// First is the tick at which the recording starts.
func (f *File) First() int64 { return f.segments[0].first }

// Last is the tick at which it ends.
func (f *File) Last() int64 { return f.segments[len(f.segments)-1].last }

// Game finds the recording's game, as [gamelookup.Find] does.
func (f *File) Game(known []world.Game, strict bool) (world.Game, error) {
	game, err := gamelookup.Find(&f.Offer, known, strict)
	if err != nil {
		return game, fmt.Errorf("%s was recorded under %w", f.Path, err)
	}
	return game, nil
}

// segmentOf finds the latest segment that has a tick. A peer that skipped ahead left a gap.
func (f *File) segmentOf(tick int64) (int, error) {
	for i, s := range slices.Backward(f.segments) {
		if s.first <= tick && tick <= s.last {
			return i, nil
		}
	}
	return 0, fmt.Errorf("%s has no tick %d: it goes from tick %d to tick %d", f.Path, tick, f.First(), f.Last())
}

// Nearest is the first recorded tick at or after the given one, or else the last.
func (f *File) Nearest(tick int64) int64 {
	for _, s := range f.segments {
		if tick <= s.last {
			return max(tick, s.first)
		}
	}
	return f.Last()
}

// HasSnapshot reports whether a tick can be had without running the game.
func (f *File) HasSnapshot(tick int64) bool {
	i, err := f.segmentOf(tick)
	return err == nil && f.segments[i].first == tick
}

func (f *File) blob(query string, maxBytes int64, args ...any) ([]byte, error) {
	var packed []byte
	if err := f.db.QueryRow(query, args...).Scan(&packed); err != nil {
		return nil, err
	}
	return compress.Unpack(packed, maxBytes)
}

func (f *File) state(s segment) (proto.State, error) {
	data, err := f.blob("SELECT state FROM snapshot WHERE id = ?", f.format.MaxStateBytes(), s.id)
	if err != nil {
		return proto.State{}, f.damaged(err)
	}
	state, err := f.format.DecodeState(data)
	if err == nil && state.Tick != s.first {
		err = errors.New("a snapshot is not of the tick that it states")
	}
	return state, f.damaged(err)
}

func (f *File) snapshot(s segment) (*snapshot.Snapshot, error) {
	data, err := f.blob("SELECT world FROM snapshot WHERE id = ?", f.limits.WorldBytes, s.id)
	return snapshot.FromBytes(data), f.damaged(err)
}

// Desync returns the second world of a dump, or nil for any other recording.
func (f *File) Desync() (*Desync, error) {
	var d Desync
	err := f.db.QueryRow("SELECT tick, peer, note FROM desync").Scan(&d.Tick, &d.Peer, &d.Note)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err == nil {
		var data []byte
		data, err = f.blob("SELECT world FROM desync", f.limits.WorldBytes)
		d.World = snapshot.FromBytes(data)
	}
	return &d, f.damaged(err)
}
