package world

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/store"
	"github.com/tickbase/tickbase/world/internal/structs"
)

// Options configure a world.
type Options struct {
	// Seed decides all randomness. A snapshot brings its own.
	Seed   uint64
	Limits Limits
}

// World is one running copy of a game. It is not safe for concurrent use.
type World struct {
	// Probe is for determinism checks.
	Probe Probe

	game   Game
	limits Limits
	store  *store.Store
	tick   int64

	systems    []system
	onAction   map[string]*system
	bots       []*store.Script
	assertions []assertion
	setTime    *store.Script
	// hasInputRows is false only when the input table is known to be empty.
	hasInputRows bool
	rowsReversed bool
	systemCosts  []time.Duration
	printer      printer
	// lastInputs are kept only for a game with assertions.
	lastInputs []Input
	// addedColumns are those that upgrades in this process have added.
	addedColumns map[store.TableColumn]bool

	// predicting is set within [Local.Predict], which keeps what it derives in foreseen.
	predicting bool
	foreseen   map[*derivation]derivedValue

	// own is for [World.View], and locals are all that read this world now.
	own    Local
	locals []*Local
	// drawn and heard are the queries of the drawing and the audio, and ignored lists the values that did not fit a shape.
	drawn, heard []queryOutline
	ignored      []ignoredValue

	structs     *structs.Tables
	derived     map[*derivation]derivedValue
	args, cells sqlite.Values
	rows        sqlite.Rows
}

// system is a System made ready for one world.
type system struct {
	System
	schedule clock.Schedule
	script   *store.Script
	cost     *time.Duration
	use      store.ColumnUse
}

// New checks a game, runs its setup and returns the world at tick 0.
// A fault in the game is an [*Error]. Close the world when done.
func New(ctx context.Context, game Game, opts Options) (*World, error) {
	game, err := game.ReadAssets()
	if err != nil {
		return nil, err
	}
	if err := game.requireAssets(); err != nil {
		return nil, err
	}
	w, err := setUp(ctx, game, opts)
	if err != nil {
		return nil, err
	}
	if err := w.checkSQL(ctx); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Restore returns the world of a snapshot, which it checks and does not keep.
func Restore(ctx context.Context, game Game, snapshot []byte, opts Options) (*World, error) {
	return restore(ctx, game, bytes.NewReader(snapshot), opts)
}

func restore(ctx context.Context, game Game, snapshot store.Source, opts Options) (*World, error) {
	game, err := game.ReadAssets()
	if err != nil {
		return nil, err
	}
	limits := opts.Limits.WithDefaults()
	db, err := store.Restore(ctx, snapshot, limits.WorldBytes, limits.check(snapshot.Size()))
	if err != nil {
		return nil, err
	}
	w, err := assemble(game, Options{Seed: db.Seed, Limits: opts.Limits}, db)
	if err != nil {
		return nil, err
	}
	rows, err := db.Trusted("SELECT tick FROM time")
	if err != nil || rows.Len() != 1 || rows.Row(0)[0].Kind != sqlite.Integer || rows.Row(0)[0].Int() < 0 {
		w.Close()
		return nil, cmp.Or(err, ErrDamaged)
	}
	w.tick = rows.Row(0)[0].Int()
	return w, nil
}

// assemble takes over a store.
func assemble(game Game, opts Options, db *store.Store) (*World, error) {
	w := &World{
		limits:       opts.Limits.WithDefaults(),
		store:        db,
		setTime:      store.Own("UPDATE time SET tick = ?, delta = ?, uptime = ?"),
		hasInputRows: true,
		addedColumns: map[store.TableColumn]bool{},
		structs:      structs.New(db),
		derived:      map[*derivation]derivedValue{},
		foreseen:     map[*derivation]derivedValue{},
	}
	db.Seed = opts.Seed
	w.install(game)
	if err := w.followPragmas(); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// install makes a game's parts ready to run.
func (w *World) install(game Game) {
	w.store.ReleaseAll()
	w.game = game.WithDefaults()
	w.systems, w.onAction = make([]system, len(game.Systems)), map[string]*system{}
	w.bots, w.assertions = nil, nil
	intervals := make([]int, len(game.Systems))
	for i, s := range game.Systems {
		intervals[i] = s.every
	}
	schedules, _ := clock.Spread(intervals...) // Validate has checked them
	if len(w.systemCosts) != len(game.Systems) {
		w.systemCosts = make([]time.Duration, len(game.Systems))
	}
	for i, s := range game.Systems {
		w.systems[i] = system{System: s, schedule: schedules[i], script: store.Parse(s.sql), cost: &w.systemCosts[i]}
		if s.action != "" {
			w.onAction[s.action] = &w.systems[i]
		}
	}
	for _, b := range game.Bots {
		w.bots = append(w.bots, store.Parse(b.sql))
	}
	for _, a := range game.Assertions {
		w.assertions = append(w.assertions, assertion{Assertion: a, script: store.Parse(a.sql)})
	}
}

// SetGame replaces the game by one of the same [Game.Identity], such as one that is drawn otherwise.
// It does not check that game's SQL, as [New] does. For other rules, see [World.Upgrade].
func (w *World) SetGame(game Game) (warnings []string, err error) {
	game, err = game.ReadAssets()
	if err != nil {
		return nil, err
	}
	if game.Identity() != w.game.Identity() {
		return nil, errors.New("the game has other rules than the world's, so it needs an upgrade")
	}
	warnings = passedMigrations(w.game, game)
	w.install(game)
	return warnings, nil
}

// Close frees the world. Only Close may be called afterwards.
func (w *World) Close() {
	if w.store == nil {
		return
	}
	for len(w.locals) > 0 {
		w.locals[0].detach()
	}
	w.structs.Free()
	w.rows.Free()
	w.store.Close()
	w.store = nil
}

// Game is the world's game, with defaults filled in.
func (w *World) Game() Game { return w.game }

// Tick is the number of the last tick that ran.
func (w *World) Tick() int64 { return w.tick }

// Hash is the hash of every row and of the schema. It costs nothing to ask.
func (w *World) Hash() uint64 { return w.store.Hash() }

// Snapshot copies the world for [Restore].
func (w *World) Snapshot() []byte { return w.store.Snapshot() }

// Size is the number of bytes that the world's data takes, and so about those of a snapshot.
func (w *World) Size() int { return int(w.store.Size()) }

// Export writes the world as a plain SQLite file, in which a component table is an ordinary one.
func (w *World) Export(to io.Writer) error { return w.store.Export(to) }

// SQLiteVersion is the version of the SQLite that runs every world of this program.
func SQLiteVersion() string { return sqlite.Version() }

// Exec changes the world between ticks, built-in tables included: to set a scene
// in a test, or to plant a desync. Parameters are as for [Ctx.Exec].
func (w *World) Exec(ctx context.Context, sql string, args ...any) error {
	return w.execAs(ctx, execName, sql, args)
}

func (w *World) execAs(ctx context.Context, name, sql string, args []any) error {
	w.hasInputRows = true
	w.followProbe()
	return w.transact(ctx, w.limits.tick(), func() error {
		w.enter(name, w.tick, 1)
		outside := scope{w: w, mayWriteBuiltIn: true}
		return outside.run(w.store.Cached(sql), args, nil, nil)
	})
}
