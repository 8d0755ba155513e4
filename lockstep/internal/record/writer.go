package record

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/tickbase/tickbase/lockstep/internal/compress"
	"github.com/tickbase/tickbase/lockstep/internal/gamelookup"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
	"github.com/tickbase/tickbase/proto/stored"
	"github.com/tickbase/tickbase/world"
)

// Desync is the other half of a dump: the peer's world, where the checkpoint has the host's.
type Desync struct {
	Tick       int64
	Peer, Note string
	World      *snapshot.Snapshot
}

// writer writes one file.
type writer struct {
	path       string
	db         *sql.DB
	snapshotID int64
	// packedBytes is the size of the last snapshot.
	packedBytes int
}

// CreateNew creates a file, and never overwrites one.
func CreateNew(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s: %w: choose another name, or delete it first", path, fs.ErrExist)
	} else if err != nil {
		return nil, fmt.Errorf("cannot create %s: %w", path, errors.Unwrap(err))
	}
	return file, nil
}

func create(path string) (*writer, error) {
	file, err := CreateNew(path)
	if err != nil {
		return nil, err
	}
	if err := file.Close(); err != nil {
		return nil, err
	}
	db, err := connect(path, "_synchronous=NORMAL")
	return &writer{path: path, db: db}, err
}

// commit runs writes in one transaction, so that a killed writer leaves whole ticks.
func (w *writer) commit(write func(*sql.Tx) error) error {
	before := w.snapshotID
	tx, err := w.db.Begin()
	if err == nil {
		err = write(tx)
		if err == nil {
			err = tx.Commit()
		} else {
			_ = tx.Rollback()
		}
	}
	if err != nil {
		w.snapshotID = before
		return fmt.Errorf("cannot write %s: %w", w.path, err)
	}
	return nil
}

func (w *writer) addSnapshot(tx *sql.Tx, c *replica.Checkpoint, continues bool) error {
	if w.snapshotID == 0 {
		if err := begin(tx, c.Game); err != nil {
			return err
		}
	}
	state, snapshot := compress.Pack(stored.Latest().EncodeState(&c.State)), compress.Pack(c.Snapshot.Bytes())
	w.snapshotID++
	w.packedBytes = len(snapshot)
	_, err := tx.Exec("INSERT INTO snapshot VALUES (?, ?, ?, ?, ?)", w.snapshotID, c.State.Tick, continues, state, snapshot)
	return err
}

// begin makes an empty database a recording of a game.
func begin(tx *sql.Tx, game world.Game) error {
	header := fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d;", applicationID, stored.Version)
	if _, err := tx.Exec(header + strings.Join(schema, ";")); err != nil {
		return err
	}
	offer := gamelookup.Describe(game)
	_, err := tx.Exec("INSERT INTO game VALUES (?, ?, ?, ?, ?, ?)",
		offer.Name, game.Hz, offer.Identity, offer.File, offer.Source, world.SQLiteVersion())
	return err
}

// close deletes a file that never got a snapshot.
func (w *writer) close() error {
	err := w.db.Close()
	if w.snapshotID == 0 {
		return errors.Join(err, os.Remove(w.path))
	}
	return err
}

// Save writes a recording of one moment to a new file. With a desync, it is a dump.
func Save(path string, c replica.Checkpoint, desync *Desync) error {
	w, err := create(path)
	if err != nil {
		return err
	}
	err = w.commit(func(tx *sql.Tx) error {
		err := w.addSnapshot(tx, &c, false)
		if err == nil && desync != nil {
			_, err = tx.Exec("INSERT INTO desync VALUES (?, ?, ?, ?)", desync.Tick, desync.Peer, desync.Note, compress.Pack(desync.World.Bytes()))
		}
		return err
	})
	return errors.Join(err, w.close())
}

// piece is a snapshot, or else a run of entries.
type piece struct {
	snapshot             *replica.Checkpoint
	continues            bool
	entries              []byte
	firstEntry, lastTick int64
}

func (w *writer) addPiece(tx *sql.Tx, p piece) error {
	if p.snapshot != nil {
		return w.addSnapshot(tx, p.snapshot, p.continues)
	}
	_, err := tx.Exec("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?)",
		w.snapshotID, p.firstEntry, p.lastTick, checksum(p.entries), p.entries)
	return err
}
