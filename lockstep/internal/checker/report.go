package checker

import (
	"fmt"
	"strings"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/diff"
)

// Report is the verdict of a check.
type Report struct {
	OK bool `json:"ok"`
	// Tick is the last one checked, or the first that differs.
	Tick int64      `json:"tick"`
	Hash event.Hash `json:"hash"`
	// Message is the verdict in words.
	Message string `json:"message"`
	System  string `json:"system"`
	Cause   string `json:"cause,omitempty"`
	event.Difference
	Warnings []string `json:"warnings,omitempty"`
	// Sides names what Diffs calls the host and the peer.
	Sides [2]string `json:"-"`
}

// Kind implements event.Event.
func (Report) Kind() string { return "checked" }

// Lines is the report for people.
func (r Report) Lines() []string {
	lines := []string{fmt.Sprintf("ok: %s; tick %d, hash %s", r.Message, r.Tick, r.Hash)}
	if !r.OK {
		lines = append([]string{"FAILED: " + r.Message}, DifferenceLines(r.Difference, r.Sides[0], r.Sides[1])...)
	}
	if r.Cause != "" {
		lines = append(lines, "likely cause: "+r.Cause)
	}
	for _, warning := range r.Warnings {
		lines = append(lines, "warning: "+warning)
	}
	return lines
}

// DifferenceLines lists the first few differences for people.
func DifferenceLines(d event.Difference, host, peer string) (lines []string) {
	const shown = 10
	for _, cell := range d.Diffs[:min(len(d.Diffs), shown)] {
		lines = append(lines, "  "+diff.Describe(cell, host, peer))
	}
	tables := strings.Join(d.Tables, ", ")
	if more := d.More + len(d.Diffs) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more, in %s", more, tables))
	} else if len(lines) == 0 && tables != "" {
		lines = append(lines, "  tables that differ: "+tables)
	}
	return lines
}
