package world

// The built-in tables of local: those that tell a game of its peer, and those through which it asks for something.

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/clock"
)

// A NULL leaves the camera where it is, as when a game centres it on an empty selection.
const builtInLocalSchema = `
CREATE TABLE local.camera(
	x REAL NOT NULL ON CONFLICT IGNORE, y REAL NOT NULL ON CONFLICT IGNORE, zoom REAL NOT NULL ON CONFLICT IGNORE) STRICT;
INSERT INTO local.camera VALUES (0, 0, 1);
CREATE TRIGGER local.tickbase_camera_insert BEFORE INSERT ON camera BEGIN SELECT RAISE(ABORT, 'local.camera has one row: UPDATE it'); END;
CREATE TRIGGER local.tickbase_camera_delete BEFORE DELETE ON camera BEGIN SELECT RAISE(ABORT, 'local.camera has one row: UPDATE it'); END;
CREATE TABLE local.send(action TEXT, x REAL, y REAL, data);
CREATE TABLE local.control(command TEXT, value REAL);
CREATE TABLE local.play(sound TEXT, volume REAL);
CREATE TABLE local.peer(player INTEGER, paused INTEGER, speed REAL, view_x REAL, view_y REAL, view_w REAL, view_h REAL);
INSERT INTO local.peer DEFAULT VALUES;
CREATE TABLE local.down(action TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE local.pending(action TEXT, x REAL, y REAL, data);
CREATE TABLE local.rejected(player_id INTEGER, action TEXT, message TEXT)`

// builtInRows is the content of the tables that Tickbase fills.
type builtInRows struct {
	camera   Camera
	peer     peerRow
	down     []hold
	pending  []Input
	rejected []rejection
}

type peerRow struct {
	player int
	paused bool
	speed  float64
	view   Area
}

// fillBuiltIn writes only what differs, since any write makes the game be drawn anew.
func (l *Local) fillBuiltIn() error {
	old, fresh := cmp.Or(l.shown, &builtInRows{}), l.shown == nil
	now := builtInRows{camera: l.sight.camera(l.w.game), down: l.down, pending: l.Pending, rejected: l.rejected}
	now.peer = peerRow{player: l.Player, paused: l.Paused, speed: cmp.Or(l.Speed, 1), view: l.Shows(l.w)}
	var errs []error
	write := func(sql string, args ...any) { errs = append(errs, l.own(sql, args, nil)) }
	if fresh || now.camera != old.camera {
		write("UPDATE local.camera SET x = ?, y = ?, zoom = ?", now.camera.X, now.camera.Y, now.camera.Zoom)
	}
	if p := now.peer; fresh || p != old.peer {
		const update = "UPDATE local.peer SET (player, paused, speed, view_x, view_y, view_w, view_h) = (?, ?, ?, ?, ?, ?, ?)"
		write(update, p.player, p.paused, p.speed, p.view.X, p.view.Y, p.view.W, p.view.H)
	}
	if fresh || !slices.Equal(now.down, old.down) {
		write("DELETE FROM local.down")
		for _, h := range now.down {
			write("INSERT INTO local.down VALUES (?)", h.action)
		}
	}
	if fresh || !slices.Equal(now.pending, old.pending) {
		write("DELETE FROM local.pending")
		for _, in := range now.pending {
			insert := scope{w: l.w, local: l, named: in.param}
			errs = append(errs, insert.runOn(l.db, l.db.CachedOwn("INSERT INTO local.pending VALUES (:action, :x, :y, :data)"), nil, nil, nil))
		}
	}
	if fresh || !slices.Equal(now.rejected, old.rejected) {
		write("DELETE FROM local.rejected")
		for _, r := range now.rejected {
			write("INSERT INTO local.rejected VALUES (?, ?, ?)", r.player, r.action, r.message)
		}
	}
	if err := cmp.Or(errs...); err != nil {
		l.shown = nil
		return err
	}
	if len(errs) > 0 {
		now.down, now.pending = slices.Clone(now.down), slices.Clone(now.pending)
		l.shown = new(now)
	}
	return nil
}

// own runs one of Tickbase's statements on the database, and gives its rows to read, if that is set.
func (l *Local) own(sql string, args []any, read func(*rowReader) error) error {
	sc := scope{w: l.w, local: l}
	return sc.runOn(l.db, l.db.CachedOwn(sql), args, &l.w.rows, sc.reading(read))
}

// readCamera follows what the game has written.
func (l *Local) readCamera() error {
	return l.own("SELECT x, y, zoom FROM local.camera", nil, func(r *rowReader) error {
		if !r.next() {
			return errors.New("local.camera has lost its row")
		}
		written := Camera{X: r.number(0), Y: r.number(1), Zoom: r.number(2)}
		if written == l.shown.camera {
			return nil
		}
		if math.IsNaN(written.X - written.X + written.Y - written.Y) {
			return errors.New("the camera's x and y must be finite numbers")
		}
		l.shown.camera = written
		l.sight.move(l.w.game, written)
		return nil
	})
}

// Effects are what a peer's own part of a game has asked for, for its session to carry out.
type Effects struct {
	// Inputs are for the host.
	Inputs   []Input
	Controls []Control
	Sounds   []Sound
	Prints   []Printed
}

func (e *Effects) add(more Effects) {
	e.Inputs = append(e.Inputs, more.Inputs...)
	e.Controls = append(e.Controls, more.Controls...)
	e.Sounds = append(e.Sounds, more.Sounds...)
	e.Prints = append(e.Prints, more.Prints...)
}

// Control is a change to the clock.
type Control struct {
	// Command is "pause", "resume", "step" or "speed". The last two have a Value.
	Command string
	Value   float64
}

// maxControls bounds those of one section's run.
const maxControls = 64

func (c Control) check() error {
	switch c.Command {
	case "pause", "resume":
		return nil
	case "step":
		return clock.CheckStep(int64(min(max(c.Value, -1e18), 1e18)))
	case "speed":
		return clock.CheckSpeed(c.Value)
	}
	return fmt.Errorf("unknown command %.40q in local.control: use pause, resume, step or speed", c.Command)
}

// takeRequests empties the tables through which a game asks for something.
func (l *Local) takeRequests(e *Effects) error {
	readControls := func(r *rowReader) error {
		for r.next() {
			c := Control{Command: strings.ToLower(r.text(0)), Value: r.number(1)}
			if c.Command == "step" && r.isNull(1) {
				c.Value = 1
			}
			e.Controls = append(e.Controls, c)
		}
		return r.err
	}
	take := func(table string, read func(*rowReader) error) error {
		found := false
		err := l.own("SELECT * FROM local."+table+" ORDER BY rowid", nil, func(r *rowReader) error {
			found = r.rows.Len() > 0
			return read(r)
		})
		if err == nil && found {
			return l.own("DELETE FROM local."+table, nil, nil)
		}
		return err
	}
	return cmp.Or(
		take("send", func(r *rowReader) error { return readInputs(r, func(in Input) { e.Inputs = append(e.Inputs, in) }) }),
		take("control", readControls),
		take("play", func(r *rowReader) (err error) {
			e.Sounds, err = appendSounds(e.Sounds, r)
			return err
		}),
	)
}

func (e *Effects) check(game *Game) error {
	if len(e.Inputs) > maxInputsAtOnce || len(e.Controls) > maxControls {
		return fmt.Errorf("%w: more than %d inputs or %d controls at once", ErrLimit, maxInputsAtOnce, maxControls)
	}
	errs := []error{game.checkSounds(e.Sounds)}
	for _, in := range e.Inputs {
		if in.Kind > Point {
			return errors.New("only a session makes joins and leaves")
		}
		errs = append(errs, in.Validate())
	}
	for _, c := range e.Controls {
		errs = append(errs, c.check())
	}
	return cmp.Or(errs...)
}
