package world

// One peer's own database, and how it follows the peer from one world to the next.

import (
	"cmp"
	"context"
	"slices"

	"github.com/tickbase/tickbase/world/internal/store"
)

// Local is one peer's own state: the database local, the camera and the keys that are down. It is never hashed,
// saved or sent. It outlives any world, so give each method the one that the peer has now. The zero Local is ready
// for use, and needs no closing. A session keeps one; a game needs none of its methods.
type Local struct {
	// These are what views will show.
	Player int
	Paused bool
	// Speed counts as 1 if it is 0.
	Speed, Alpha float64
	// Pending lists the inputs that are not yet applied.
	Pending []Input

	sight    sight
	down     []hold
	rejected []rejection

	// w and db are nil until the database is first needed, and again once that world has closed. Kept holds it meanwhile.
	w    *World
	db   *store.Store
	kept *store.LocalContent
	// setup is the game's Local that the tables come from. If that failed, with setupErr, only the built-in tables are there.
	setup    string
	setupErr error
	// shown is what the built-in tables hold; nil if that is not known.
	shown *builtInRows
	// earlierWrites are those of connections that have closed, and runs counts the transactions.
	earlierWrites int64
	runs          uint64
}

// hold is an action whose key is down.
type hold struct {
	action string
	// sent is whether its press went to the host, since a reload may change which actions do.
	sent bool
}

// Changes is a number that rises whenever the database has changed.
func (l *Local) Changes() int64 {
	if l.db == nil {
		return l.earlierWrites
	}
	return l.earlierWrites + l.db.Conn.LocalFile().Writes()
}

// View is [World.View], with this peer's own state.
func (l *Local) View(ctx context.Context, w *World, read func(*View) error) error {
	return w.bounded(ctx, l.newView(w), read)
}

func (l *Local) newView(w *World) *View {
	v := w.newView()
	v.local = l
	v.Player, v.Paused, v.Speed, v.Alpha = l.Player, l.Paused, cmp.Or(l.Speed, 1), l.Alpha
	l.sight.show(v)
	return v
}

// open returns the database, up to date and beside a world. Call it within the limits of a query.
func (l *Local) open(w *World) (*store.Store, error) {
	if l.db != nil && l.db.Conn.InTransaction() {
		return l.db, nil
	}
	if l.setup != w.game.Local && digest(l.setup, true) != digest(w.game.Local, true) || l.w != w && l.setupErr != nil {
		l.detach()
		l.kept = nil
	}
	l.setup = w.game.Local
	if l.w != w {
		if err := l.attach(w); err != nil {
			return nil, err
		}
	}
	if err := l.db.FollowWorld(); err != nil {
		return nil, err
	}
	return l.db, l.fillBuiltIn()
}

// attach makes the tables, unless they are kept from an earlier world.
func (l *Local) attach(w *World) error {
	l.detach()
	isNew := l.kept == nil
	if err := l.connect(w); err != nil || !isNew {
		return err
	}
	l.setupErr = w.blame(localName, l.runSetup())
	if l.setupErr == nil {
		return nil
	}
	l.disconnect()
	return l.connect(w)
}

func (l *Local) connect(w *World) error {
	db, err := w.store.OpenLocal(l.kept, builtInLocalSchema)
	if err != nil {
		return err
	}
	l.w, l.db, l.kept, l.shown = w, db, nil, nil
	w.locals = append(w.locals, l)
	return nil
}

func (l *Local) runSetup() error {
	if err := l.fillBuiltIn(); err != nil {
		return err
	}
	setup := scope{w: l.w, local: l, inSetup: true}
	if err := setup.runOn(l.db, store.Parse(l.setup), nil, nil, nil); err != nil {
		return err
	}
	l.db.ReleaseAll()
	return l.readCamera()
}

// detach keeps the database's content, and lets go of its world.
func (l *Local) detach() {
	if l.db != nil {
		l.kept = l.db.LocalContent()
		l.disconnect()
	}
}

func (l *Local) disconnect() {
	l.earlierWrites = l.Changes() + 1
	l.db.Close()
	l.w.locals = slices.DeleteFunc(l.w.locals, func(other *Local) bool { return other == l })
	l.w, l.db = nil, nil
}
