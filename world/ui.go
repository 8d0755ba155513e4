package world

import "slices"

// UI answers some actions at once, on one peer alone. Make one with [UISQL] or [UIGo].
type UI struct {
	actions []string
	sql     string
}

// UISQL runs statements that read the world and write the database local. They have :action, :data, :x and :y,
// and the parameters of [DrawSQL]. There may be none, for actions that are only read from local.down.
func UISQL(sql string, actions ...string) UI { return UI{actions: actions, sql: sql} }

// IsUI reports whether an action stays on the peer that gives it, and so needs no seat.
func (g Game) IsUI(action string) bool {
	return slices.ContainsFunc(g.UI, func(ui UI) bool { return slices.Contains(ui.actions, action) })
}

// FrameSystem runs before each drawing, on one peer alone, also while paused. Make one with [FrameSQL] or [FrameGo].
type FrameSystem struct {
	sql string
}

// FrameSQL runs statements that read the world and write the database local. They have :dt, and the parameters of [DrawSQL].
func FrameSQL(sql string) FrameSystem { return FrameSystem{sql: sql} }
