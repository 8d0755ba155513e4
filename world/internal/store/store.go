// Package store is a world's database: guarded SQL, transactions, limits, the
// hash, snapshots and history. It knows nothing of systems or inputs.
// One goroutine at a time may use a Store.
package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/tickbase/tickbase/world/internal/btree"
	"github.com/tickbase/tickbase/world/internal/guard"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// Budget bounds one tick or one query.
type Budget struct {
	Steps int64
	Time  time.Duration
}

// Store is one world's database.
type Store struct {
	Conn *sqlite.Conn
	// Seed is the world's, and goes into every snapshot.
	Seed uint64
	// Hashing is the time that the hash has taken in all.
	Hashing time.Duration

	maxBytes int64
	watchdog watchdog
	budget   Budget
	dryRun   bool
	// usual is what the last successful tick took, and hurried holds the next to little more.
	usual   Budget
	hurried bool

	scripts                 map[scriptKey]*Script
	prepared                map[*Statement]bool
	begin, commit, rollback *Script
	scratch                 sqlite.Rows

	schema      *schema
	guard       *guard.Guard
	schemaLoads uint64
	ranDDL      bool
	tracker     *btree.Tracker // nil after the schema changed
	hash        uint64
	hashScratch []byte
	history     history
}

// The page cache never evicts, and nothing goes to a file.
const settings = `
PRAGMA page_size = %d; PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = MEMORY;
PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY; PRAGMA foreign_keys = ON;
PRAGMA cell_size_check = ON; PRAGMA cache_size = %d; PRAGMA max_page_count = %[2]d`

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

func open(image []byte, maxBytes int64, fill func(*Store) error) (*Store, error) {
	conn, err := sqlite.Open(image)
	if err != nil {
		return nil, err
	}
	s := &Store{Conn: conn, maxBytes: maxBytes, scripts: map[scriptKey]*Script{}, prepared: map[*Statement]bool{}}
	s.begin, s.commit, s.rollback = Own("BEGIN"), Own("COMMIT"), Own("ROLLBACK")
	s.watchdog.conn = conn
	if _, err = s.Trusted(fmt.Sprintf(settings, sqlite.PageSize, max(maxBytes/sqlite.PageSize, 1))); err == nil {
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
	s.Conn.Close()
}

// ErrLimit is wrapped by every error about steps, time, memory or size.
var ErrLimit = errors.New("limit exceeded")

// Bounded runs work within a budget.
func (s *Store) Bounded(ctx context.Context, budget Budget, work func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s.budget = budget
	s.Conn.AllowSteps(budget.Steps)
	s.watchdog.start(ctx, budget.Time, 2*s.maxBytes+MaxWorkingBytes)
	defer func() {
		s.watchdog.finish()
		s.Conn.AllowSteps(math.MaxInt64)
	}()
	return work()
}

// Stopped says why the bounded work must end, if it must.
func (s *Store) Stopped() error {
	if s.Conn.StepsLeft() < 0 {
		return fmt.Errorf("%w: more than %d SQL steps; look for a loop without end or a join without a condition", ErrLimit, s.budget.Steps)
	}
	return s.watchdog.reason()
}

// Transact runs work in one transaction, which commits whole or not at all,
// and brings the hash up to date.
func (s *Store) Transact(ctx context.Context, budget Budget, work func() error) (err error) {
	if err := s.Exec(s.begin, nil); err != nil {
		return err
	}
	s.ranDDL = false
	committed := false
	defer func() { // also on a panic
		if !committed {
			err = errors.Join(err, s.undo())
		}
		start := time.Now()
		err = errors.Join(err, s.Rehash())
		s.Hashing += time.Since(start)
	}()
	if s.hurried {
		const share, margin = 16, 4
		budget = Budget{min(budget.Steps, max(budget.Steps/share, margin*s.usual.Steps)), min(budget.Time, max(budget.Time/share, margin*s.usual.Time))}
	}
	start, stepsLeft := time.Now(), int64(0)
	if err := s.Bounded(ctx, budget, func() error { err := work(); stepsLeft = s.Conn.StepsLeft(); return err }); err != nil {
		return err
	}
	s.usual = Budget{budget.Steps - stepsLeft, time.Since(start)}
	if s.dryRun {
		if s.Conn.BreaksDeferredKey() {
			return errors.New("FOREIGN KEY constraint failed")
		}
		return errDryRun
	}
	if err := s.Exec(s.commit, nil); err != nil {
		return err
	}
	committed = true
	return nil
}

var errDryRun = errors.New("dry run")

// Try runs a tick that is rolled back even if it succeeds.
// A hurried one gets a fraction of the budget, to find a runaway cheaply.
func (s *Store) Try(hurried bool, tick func() error) error {
	s.dryRun, s.hurried = true, hurried
	defer func() { s.dryRun, s.hurried = false, false }()
	if err := tick(); !errors.Is(err, errDryRun) {
		return err
	}
	return nil
}

func (s *Store) undo() error {
	if s.Conn.InTransaction() { // OR ROLLBACK ends it by itself
		if err := s.Exec(s.rollback, nil); err != nil {
			return err
		}
	}
	if s.ranDDL {
		return s.loadSchema()
	}
	return nil
}
