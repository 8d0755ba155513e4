package record

import (
	"cmp"
	"database/sql"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"

	_ "github.com/mattn/go-sqlite3" // the driver
	"github.com/zeebo/xxh3"

	"github.com/tickbase/tickbase/lockstep/internal/filename"
	"github.com/tickbase/tickbase/lockstep/internal/gamelookup"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

const applicationID = 0x5469636b // "Tick"

const (
	gameColumns = "name TEXT NOT NULL, hz INTEGER NOT NULL, identity TEXT NOT NULL, " +
		"file TEXT NOT NULL, source TEXT NOT NULL, sqlite TEXT NOT NULL"
	logTable = "CREATE TABLE log(id INTEGER PRIMARY KEY, snapshot_id INTEGER NOT NULL, first_entry INTEGER NOT NULL, " +
		"last_tick INTEGER NOT NULL, checksum INTEGER NOT NULL, entries BLOB NOT NULL)"
)

// layout is the tables of one format.
type layout struct {
	// A reader accepts these definitions and no others, since a stranger's could be views that never end.
	schema []string
	// inParts is set if worlds are in the table "part", and not each in one cell.
	inParts bool
	// manyGames is set if each snapshot names its game, by that one's checksum.
	manyGames bool
}

var layouts = map[int]layout{
	1: {schema: []string{
		"CREATE TABLE game(" + gameColumns + ")",
		"CREATE TABLE snapshot(id INTEGER PRIMARY KEY, tick INTEGER NOT NULL, continues INTEGER NOT NULL, " +
			"state BLOB NOT NULL, world BLOB NOT NULL)",
		logTable,
		"CREATE INDEX log_by_snapshot ON log(snapshot_id)",
		"CREATE TABLE desync(tick INTEGER NOT NULL, peer TEXT NOT NULL, note TEXT NOT NULL, world BLOB NOT NULL)",
	}},
	2: {inParts: true, manyGames: true, schema: []string{
		"CREATE TABLE game(" + gameColumns + ", setup TEXT NOT NULL, assets TEXT NOT NULL, checksum INTEGER NOT NULL)",
		"CREATE TABLE snapshot(id INTEGER PRIMARY KEY, tick INTEGER NOT NULL, continues INTEGER NOT NULL, undoes INTEGER NOT NULL, " +
			"game INTEGER NOT NULL, first_part INTEGER NOT NULL, parts INTEGER NOT NULL, state BLOB NOT NULL)",
		logTable,
		"CREATE TABLE asset(sum BLOB PRIMARY KEY, first_part INTEGER NOT NULL, parts INTEGER NOT NULL) WITHOUT ROWID",
		"CREATE TABLE part(id INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, bytes BLOB NOT NULL)",
		"CREATE TABLE desync(tick INTEGER NOT NULL, peer TEXT NOT NULL, note TEXT NOT NULL, " +
			"first_part INTEGER NOT NULL, parts INTEGER NOT NULL)",
	}},
}

func checksum(data []byte) int64 { return int64(xxh3.Hash(data)) }

// connect uses SQLite's plain rollback journal, so that between two commits the one file is all there is to copy.
func connect(path, options string) (*sql.DB, error) {
	absolute, err := filename.Abs(path)
	if err != nil {
		return nil, err
	}
	uri := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
		RawQuery: "mode=rw&" + options,
	}
	db, err := sql.Open("sqlite3", uri.String())
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

// gameRow is a row of the table "game".
type gameRow struct {
	proto.Offer
	hz     int
	sqlite string
	// setup is that of a game which has no source. An upgrade needs it, when the program no longer has that version.
	setup string
	// place counts the rows before it.
	place int
}

func rowOf(game world.Game) gameRow {
	row := gameRow{Offer: *gamelookup.Describe(game), hz: game.Hz, sqlite: world.SQLiteVersion()}
	if row.Source == "" {
		row.setup = cmp.Or(game.Setup, ";") // an empty one would be taken for unknown
	}
	return row
}

func (g gameRow) checksum() int64 {
	columns := []string{g.Name, strconv.Itoa(g.hz), g.Identity, g.File, g.Source, g.sqlite, g.setup, g.Assets}
	return checksum([]byte(strings.Join(columns, "\x00")))
}
