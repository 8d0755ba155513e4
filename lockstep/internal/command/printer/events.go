package printer

// The events that only the commands have.

import (
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
)

// Listening is a host's event, with the address of its metrics, if it serves any.
type Listening struct {
	event.Listening
	Metrics string `json:"metrics,omitempty"`
}

// Rows is the answer to a query.
type Rows struct {
	Tick    int64    `json:"tick"`
	Columns []string `json:"columns"`
	Rows    [][]any  `json:"rows"`
}

// Kind is "rows".
func (Rows) Kind() string { return "rows" }

// Query reads a world.
func Query(v *world.View, sql string) (Rows, error) {
	result, err := v.Query(sql)
	return Rows{Tick: v.Tick, Columns: append([]string{}, result.Columns...), Rows: result.Values}, err
}

// Saved says that a file was written.
type Saved struct {
	Tick int64  `json:"tick"`
	File string `json:"file"`
}

// Kind is "saved".
func (Saved) Kind() string { return "saved" }

// BriefStatus is one line for people, and a whole status in JSON.
type BriefStatus struct{ event.Status }
