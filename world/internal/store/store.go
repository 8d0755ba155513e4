// Package store is a world's database: guarded SQL, transactions, limits, the
// hash, snapshots and history. It knows nothing of systems or inputs.
// One goroutine at a time may use a Store.
package store

import (
	"fmt"
	"io"
	"time"

	"github.com/tickbase/tickbase/world/internal/btree"
	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/guard"
	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/vector"
)

// Store is one world's database.
type Store struct {
	Conn *sqlite.Conn
	// Seed is the world's, and goes into every snapshot.
	Seed uint64
	// Hashing is the time that the hash has taken in all.
	Hashing time.Duration

	// Workers, if not 0, replaces the number of cores for column operations. RowByRow turns those off.
	Workers  int
	RowByRow bool
	// Use, if set, is told how components are updated.
	Use *ColumnUse

	columns *columns.Store
	engine  vector.Engine
	scalars sqlite.Rows
	watcher string // starts the names of the triggers in watch.go; empty until there are any

	maxBytes int64
	watchdog watchdog
	budget   Budget
	// dryRun is set during Try.
	dryRun bool
	// world is the store that a local one reads, and nil for any other.
	world *Store

	scripts                 map[scriptKey]*Script
	prepared                map[*Statement]bool
	begin, commit, rollback *Script
	scratch                 sqlite.Rows

	schema      *schema
	guard       *guard.Guard
	schemaLoads uint64
	ranDDL      bool
	tracker     *btree.Tracker // nil after the schema changed
	sums        []uint64       // the hashes of the stored tables, and then of the components
	hash        uint64
	hashScratch []byte
	history     history
	frozen      []frozenAt
}

// maxCachedPages keeps SQLite's page cache from being a second copy of a big world. A miss costs only a copy from the image.
const maxCachedPages = 32 << 20 / sqlite.PageSize

// Changed pages stay in the cache, however many, so that only a flush or a commit changes the image. Nothing goes to a file.
const settings = `
PRAGMA page_size = %d; PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = MEMORY;
PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY; PRAGMA foreign_keys = ON;
PRAGMA cell_size_check = ON; PRAGMA cache_size = %d; PRAGMA cache_spill = 2147483647; PRAGMA max_page_count = %d`

// New returns a store that holds only the built-in tables.
func New(maxBytes int64) (*Store, error) {
	return open(nil, maxBytes, func(s *Store) error {
		if _, err := s.Trusted(builtInSchema); err != nil {
			return err
		}
		if err := s.loadSchema(); err != nil {
			return err
		}
		return s.Rehash()
	})
}

func open(image *io.SectionReader, maxBytes int64, fill func(*Store) error) (*Store, error) {
	conn, err := sqlite.Open(image)
	if err != nil {
		return nil, err
	}
	return start(conn, maxBytes, maxCachedPages, fill)
}

// newStore takes over a connection.
func newStore(conn *sqlite.Conn, maxBytes int64) *Store {
	s := &Store{Conn: conn, maxBytes: maxBytes, scripts: map[scriptKey]*Script{}, prepared: map[*Statement]bool{}}
	s.begin, s.commit, s.rollback = Own("BEGIN"), Own("COMMIT"), Own("ROLLBACK")
	s.watchdog.conn = conn
	return s
}

func start(conn *sqlite.Conn, maxBytes int64, cachedPages int, fill func(*Store) error) (*Store, error) {
	s := newStore(conn, maxBytes)
	maxPages := max(maxBytes/sqlite.PageSize, 1)
	_, err := s.Trusted(fmt.Sprintf(settings, sqlite.PageSize, cachedPages, maxPages))
	if err == nil {
		s.columns, err = columns.Attach(conn)
	}
	if err == nil {
		s.columns.SetMaxBytes(maxBytes)
		err = fill(s)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close frees the database.
func (s *Store) Close() {
	s.watchdog.close()
	s.forgetStatements()
	s.scratch.Free()
	s.scalars.Free()
	s.history.clear()
	if s.columns == nil {
		s.Conn.Close()
		return
	}
	s.columns.Close()
}
