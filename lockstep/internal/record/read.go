package record

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"slices"

	driver "github.com/mattn/go-sqlite3"

	"github.com/tickbase/tickbase/lockstep/internal/filename"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/proto/stored"
	"github.com/tickbase/tickbase/world"
)

// A reader is not read-only, because a killed writer's journal has to be rolled back.
const readerOptions = "_busy_timeout=10000&_query_only=on"

// File is a recording, as far as it was written when it was opened.
type File struct {
	Path string
	// These three are of the game with which it starts.
	Offer  proto.Offer
	Hz     int
	SQLite string

	db       *sql.DB
	format   stored.Format
	layout   layout
	limits   world.Limits
	segments []segment
	// games are by checksum.
	games map[int64]gameRow
	// known and insisted are what Game was given.
	known    []world.Game
	insisted *world.Game
	// copy, if set, is a temporary file that is read in place of Path.
	copy string
}

// Open reads a recording's outline. Close it when done.
func Open(path string, limits world.Limits) (*File, error) {
	f, err := newFile(path, limits)
	if err != nil {
		return nil, err
	}
	err = f.readHeader()
	if err == nil {
		err = f.readOutline()
	}
	if err == nil {
		err = f.readGames() // only now, since a live writer may be adding snapshots and their games
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func newFile(path string, limits world.Limits) (*File, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, unreadable(path, filename.Cause(err))
	} else if !info.Mode().IsRegular() {
		return nil, unreadable(path, &NotAFile{Path: path})
	}
	db, err := connect(path, readerOptions)
	if err != nil {
		return nil, unreadable(path, err)
	}
	return &File{Path: path, db: db, limits: replica.Loose(limits), games: map[int64]gameRow{}}, nil
}

// Close closes the file.
func (f *File) Close() {
	_ = f.db.Close()
	if f.copy != "" {
		_ = os.Remove(f.copy)
	}
}

func (f *File) readHeader() error {
	if err := f.readVersion(); err != nil {
		return err
	}
	for _, definition := range f.layout.schema {
		err := f.db.QueryRow("SELECT 1 FROM sqlite_schema WHERE sql = ?", definition).Scan(new(int))
		if errors.Is(err, sql.ErrNoRows) {
			err = errors.New("a table is missing or changed")
		}
		if err != nil {
			return f.explain(err)
		}
	}
	return nil
}

// readVersion picks the codec and the layout.
func (f *File) readVersion() error {
	var application, version int
	err := f.db.QueryRow("PRAGMA application_id").Scan(&application)
	failure, _ := errors.AsType[driver.Error](err)
	if failure.Code == driver.ErrNotADB || err == nil && application != applicationID {
		return &damage{path: f.Path, what: "it is not a Tickbase recording", foreign: true}
	}
	if err == nil {
		err = f.db.QueryRow("PRAGMA user_version").Scan(&version)
	}
	if err != nil && failure.Code != driver.ErrCorrupt {
		return f.explain(err)
	}
	if version > stored.Version {
		return unreadable(f.Path, fmt.Errorf("it has format version %d, newer than this program's %d: update Tickbase", version, stored.Version))
	}
	format, known := stored.FormatOf(version)
	if !known {
		return f.explain(errors.New("its header is wrong, or it is cut short"))
	}
	f.format, f.layout = format, layouts[version]
	return nil
}

// First is the tick at which the recording starts.
func (f *File) First() int64 { return f.segments[0].first }

// Last is the tick at which it ends.
func (f *File) Last() int64 { return f.segments[len(f.segments)-1].last }

// segmentOf finds the latest segment that has a tick. A peer that skipped ahead left a gap.
func (f *File) segmentOf(tick int64) (int, error) {
	for i, s := range slices.Backward(f.segments) {
		if s.first <= tick && tick <= s.last {
			return i, nil
		}
	}
	if f.First() < tick && tick < f.Last() {
		return 0, fmt.Errorf("%s has no tick %d: its peer was away then, and went on from tick %d", f.Path, tick, f.Nearest(tick))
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
	return err == nil && f.segments[i].first == tick && f.segments[i].hasWorld
}
