package record

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/lockstep/internal/compress"
	"github.com/tickbase/tickbase/lockstep/internal/newfile"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto/stored"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
)

const (
	// A commit takes its lock first, so that a reader can turn it away only before it has begun.
	writerOptions = "_synchronous=NORMAL&_txlock=exclusive&_busy_timeout=200"
	// A draft that is cut off is never read, so it needs no journal on disk.
	draftOptions = writerOptions + "&_journal_mode=MEMORY"
	// maxDroppedParts bounds what one commit deletes.
	maxDroppedParts = 16
)

// writer writes one file. What is added to it waits in a backlog for the next commit.
type writer struct {
	draft     newfile.Draft
	published bool
	db        *sql.DB
	// locked is set if another program turned the last commit away.
	locked bool

	backlog      []statement
	backlogBytes int
	// worlds are those still to be packed, and packer works on the first.
	worlds []*pendingWorld
	packer *packer

	snapshotID, partID int64
	games              []int64 // their checksums
	assets             map[asset.Sum]bool
	// interim is the last world, if the next is to replace it. stale are the parts of those replaced.
	interim *pendingWorld
	stale   []int64

	// packedBytes is the size of the last world; 0 until one is whole.
	packedBytes int
	// grownBytes counts what stays in the file, after its first world.
	grownBytes int
}

type statement struct {
	sql  string
	args []any
}

// pendingWorld is a world, or an [assetFile], on its way into parts.
type pendingWorld struct {
	world packable
	// table and rowid name the row that gets it.
	table   string
	rowid   int64
	interim bool

	parts       []int64
	packedBytes int
}

func newWriter(path string) (*writer, error) {
	draft, err := newfile.NewDraft(path)
	if err != nil {
		return nil, err
	}
	db, err := connect(draft.Path, draftOptions)
	if err != nil {
		draft.Discard()
		return nil, err
	}
	return &writer{draft: draft, db: db, assets: map[asset.Sum]bool{}}, nil
}

func (w *writer) add(bytes int, sql string, args ...any) {
	w.backlog = append(w.backlog, statement{sql: sql, args: args})
	w.backlogBytes += bytes
}

// addHeader makes an empty database a recording.
func (w *writer) addHeader() {
	w.add(0, fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, stored.Version))
	w.add(0, strings.Join(layouts[stored.Version].schema, ";"))
}

// addGame returns the checksum by which snapshots name it.
func (w *writer) addGame(game world.Game) int64 {
	g := rowOf(game)
	sum := g.checksum()
	if !slices.Contains(w.games, sum) {
		w.games = append(w.games, sum)
		w.add(0, "INSERT INTO game VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
			g.Name, g.hz, g.Identity, g.File, g.Source, g.sqlite, g.setup, g.Assets, sum)
		if g.Assets != "" { // a Go game has its own
			w.addAssets(game.Assets)
		}
	}
	return sum
}

// newSnapshot is a checkpoint to be recorded.
type newSnapshot struct {
	checkpoint replica.Checkpoint
	world      packable
	// continues is set if the entries before it lead to it, and interim if the next snapshot is to replace its world.
	continues, interim bool
	// undoes is the first tick before it that is no part of the session any more, or 0.
	undoes int64
}

// addSnapshot starts a segment at once. Its world follows, through nextPart and addPart.
func (w *writer) addSnapshot(s *newSnapshot) {
	first := w.snapshotID == 0
	if first {
		w.addHeader()
	}
	w.snapshotID++
	state := compress.Pack(stored.Latest().EncodeState(&s.checkpoint.State))
	w.grownBytes += len(state)
	game := w.addGame(s.checkpoint.Game)
	w.add(len(state), "INSERT INTO snapshot VALUES (?, ?, ?, ?, ?, 0, 0, ?)",
		w.snapshotID, s.checkpoint.State.Tick, s.continues && !first, s.undoes, game, state)
	w.worlds = append(w.worlds, &pendingWorld{world: s.world, table: "snapshot", rowid: w.snapshotID, interim: s.interim && !first})
}

func (w *writer) addDesync(d *Desync) {
	w.add(0, "INSERT INTO desync VALUES (?, ?, ?, 0, 0)", d.Tick, d.Peer, d.Note)
	w.worlds = append(w.worlds, &pendingWorld{world: d.World, table: "desync", rowid: 1})
}

// piece is a run of entries.
type piece struct {
	entries              []byte
	firstEntry, lastTick int64
}

func (w *writer) addPiece(p piece) {
	const rowBytes = 32 // about what a row takes besides its entries
	w.grownBytes += rowBytes + len(p.entries)
	w.add(len(p.entries), "INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?)",
		w.snapshotID, p.firstEntry, p.lastTick, checksum(p.entries), p.entries)
}

// nextPart gives what to pass to addPart. It is nil while no world waits, or a commit should come first.
func (w *writer) nextPart() <-chan part {
	if len(w.worlds) == 0 || w.backlogBytes >= partBytes {
		return nil
	}
	if w.packer == nil {
		w.packer = startPacking(w.worlds[0].world)
	}
	return w.packer.parts
}

func (w *writer) addPart(p part) error {
	if p.err != nil {
		return w.explain(p.err)
	}
	w.partID++
	w.add(len(p.bytes), "INSERT INTO part VALUES (?, ?, ?)", w.partID, checksum(p.bytes), p.bytes)
	pending := w.worlds[0]
	pending.parts = append(pending.parts, w.partID)
	pending.packedBytes += len(p.bytes)
	if !p.last {
		return nil
	}
	w.stopPacking()
	w.worlds = slices.Delete(w.worlds, 0, 1)
	if file, isAsset := pending.world.(assetFile); isAsset {
		w.finishAsset(file, pending.parts)
	} else {
		w.finishWorld(pending)
	}
	return nil
}

// finishWorld points a row at its parts, and drops the interim world before it in the same commit.
func (w *writer) finishWorld(done *pendingWorld) {
	done.world = nil
	w.add(0, "UPDATE "+done.table+" SET first_part = ?, parts = ? WHERE rowid = ?", done.parts[0], len(done.parts), done.rowid)
	if w.interim != nil {
		w.add(0, "UPDATE snapshot SET first_part = 0, parts = 0 WHERE id = ?", w.interim.rowid)
		w.stale = append(w.stale, w.interim.parts...)
	}
	w.interim = nil
	if done.interim {
		w.interim = done
	} else if w.packedBytes > 0 {
		w.grownBytes += done.packedBytes
	}
	w.packedBytes = done.packedBytes
}

// waitingWorldBytes is the memory that the unwritten worlds hold.
func (w *writer) waitingWorldBytes() (bytes int) {
	for _, pending := range w.worlds {
		bytes += pending.world.Size()
	}
	return bytes
}

// commit writes the backlog in one transaction, so that a killed writer leaves whole ticks. After an error the backlog stays.
func (w *writer) commit() error {
	dropped := w.stale[:min(len(w.stale), maxDroppedParts)]
	if len(w.backlog) == 0 && len(dropped) == 0 {
		return nil
	}
	statements := slices.Clip(w.backlog)
	for _, id := range dropped {
		statements = append(statements, statement{sql: "DELETE FROM part WHERE id = ?", args: []any{id}})
	}
	err := transact(w.db, statements)
	w.locked = isBusy(err)
	if err != nil {
		return w.explain(err)
	}
	w.backlog, w.backlogBytes = nil, 0
	w.stale = w.stale[len(dropped):]
	return nil
}

func transact(db *sql.DB, statements []statement) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	for _, s := range statements {
		if _, err := tx.Exec(s.sql, s.args...); err != nil {
			_ = tx.Rollback()
			return err
		}
	}
	return tx.Commit()
}

func (w *writer) explain(err error) error {
	if _, statErr := os.Stat(w.draft.Final); w.published && errors.Is(statErr, fs.ErrNotExist) {
		err = errors.New("it has been deleted or moved") // SQLite speaks of a database that is read-only
	}
	return fmt.Errorf("cannot write %s: %w", w.draft.Name, err)
}

// publish gives the file its name. Call it once a world is committed.
func (w *writer) publish() error {
	if err := w.db.Close(); err != nil { // Windows renames no open file
		return w.explain(err)
	}
	if err := w.draft.Publish(); err != nil {
		return err
	}
	w.published = true
	db, err := connect(w.draft.Final, writerOptions)
	if err != nil {
		return w.explain(err)
	}
	w.db = db
	return nil
}

func (w *writer) stopPacking() {
	if w.packer != nil {
		w.packer.stop()
		w.packer = nil
	}
}

// retire leaves a file only the log to write, and has it wait for no reader, which would hold up the file that replaces it.
func (w *writer) retire() {
	w.stopPacking()
	w.worlds = nil
	_, _ = w.db.Exec("PRAGMA busy_timeout = 0") // a failure only makes it slower
}

// close gives up what is not committed, and deletes a file that was never published.
func (w *writer) close() {
	w.stopPacking()
	_ = w.db.Close() // every commit has reached the disk
	if !w.published {
		w.draft.Discard()
	}
}
