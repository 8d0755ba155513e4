// Package record writes and reads recordings: a session's log with every hash,
// and snapshots to seek by, in one SQLite file. A save and a desync dump are
// short recordings. docs/formats.md describes the file.
package record

import (
	"database/sql"
	"errors"
	"net/url"
	"path/filepath"
	"strings"

	_ "github.com/mattn/go-sqlite3" // the driver
	"github.com/zeebo/xxh3"
)

const applicationID = 0x5469636b // "Tick"

// A reader accepts these definitions and no others, since a stranger's could be views that never end.
var schema = []string{
	"CREATE TABLE game(name TEXT NOT NULL, hz INTEGER NOT NULL, identity TEXT NOT NULL, " +
		"file TEXT NOT NULL, source TEXT NOT NULL, sqlite TEXT NOT NULL)",
	"CREATE TABLE snapshot(id INTEGER PRIMARY KEY, tick INTEGER NOT NULL, continues INTEGER NOT NULL, " +
		"state BLOB NOT NULL, world BLOB NOT NULL)",
	"CREATE TABLE log(id INTEGER PRIMARY KEY, snapshot_id INTEGER NOT NULL, first_entry INTEGER NOT NULL, " +
		"last_tick INTEGER NOT NULL, checksum INTEGER NOT NULL, entries BLOB NOT NULL)",
	"CREATE INDEX log_by_snapshot ON log(snapshot_id)",
	"CREATE TABLE desync(tick INTEGER NOT NULL, peer TEXT NOT NULL, note TEXT NOT NULL, world BLOB NOT NULL)",
}

// ErrUnreadable is wrapped by every error about a foreign, damaged or newer file.
var ErrUnreadable = errors.New("cannot read the recording")

func checksum(entries []byte) int64 { return int64(xxh3.Hash(entries)) }

// connect uses SQLite's plain rollback journal, so that between two commits the one file is all there is to copy.
func connect(path, options string) (*sql.DB, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	uri := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
		RawQuery: "mode=rw&_busy_timeout=10000&" + options,
	}
	db, err := sql.Open("sqlite3", uri.String())
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}
