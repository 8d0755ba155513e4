package world

import "slices"

// UI answers some actions at once, on one peer alone. Make one with [UISQL] or [UIGo].
type UI struct {
	actions []string
	sql     string
	run     func(*LocalCtx) error
}

// UISQL runs statements that read the world and write the database local. They have :action, :data, :x and :y,
// and the parameters of [DrawSQL]. There may be none, for actions that are only read from local.down.
func UISQL(sql string, actions ...string) UI { return UI{actions: actions, sql: sql} }

// UIGo calls a function for each tap or press of the actions.
func UIGo(answer func(*LocalCtx) error, actions ...string) UI {
	return UI{actions: actions, run: answer}
}

// IsUI reports whether an action stays on the peer that gives it, and so needs no seat.
func (g Game) IsUI(action string) bool {
	return slices.ContainsFunc(g.UI, func(ui UI) bool { return slices.Contains(ui.actions, action) })
}

// FrameSystem runs before each drawing, on one peer alone, also while paused. Make one with [FrameSQL] or [FrameGo].
type FrameSystem struct {
	sql string
	run func(*LocalCtx) error
}

// FrameSQL runs statements that read the world and write the database local. They have :dt, and the parameters of [DrawSQL].
func FrameSQL(sql string) FrameSystem { return FrameSystem{sql: sql} }

// FrameGo calls a function. That runs between two ticks, so it must not wait for anything. It may keep state of its own.
func FrameGo(run func(*LocalCtx) error) FrameSystem { return FrameSystem{run: run} }
