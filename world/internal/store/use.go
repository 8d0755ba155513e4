package store

import (
	"slices"
	"strings"
)

// maxReasons bounds those that a ColumnUse keeps.
const maxReasons = 8

// ColumnUse says how some statements update components. A nil ColumnUse notes nothing.
type ColumnUse struct {
	// Updates is true if one is known to, and Ran once one has been tried on columns.
	Updates, Ran bool
	reasons      []reason
}

type reason struct {
	line int
	text string
}

// Note adds an update that has run, at a line if that is not 0. It ran on columns if whyNot is empty.
func (u *ColumnUse) Note(line int, whyNot string) {
	if u != nil {
		u.Ran = true
		u.add(reason{line: line, text: whyNot})
	}
}

// Foresee adds what is known of a statement without running it.
func (u *ColumnUse) Foresee(st *Statement) {
	switch {
	case u == nil:
	case st.update != nil:
		u.add(reason{line: st.Line, text: st.update.whyNot})
	case st.UpdatesComponentIn != "":
		u.add(reason{line: st.Line, text: "it updates a component in the trigger " + st.UpdatesComponentIn})
	}
}

func (u *ColumnUse) add(r reason) {
	u.Updates = true
	if r.text != "" && len(u.reasons) < maxReasons && !slices.Contains(u.reasons, r) {
		u.reasons = append(slices.Clip(u.reasons), r)
	}
}

// WhyNot tells of each update that does not run on columns. It is empty if all do. Where words a line.
func (u *ColumnUse) WhyNot(where func(line int) string) string {
	var texts []string
	for _, r := range slices.SortedStableFunc(slices.Values(u.reasons), func(a, b reason) int { return a.line - b.line }) {
		if r.line > 0 {
			r.text = where(r.line) + ": " + r.text
		}
		texts = append(texts, r.text)
	}
	return strings.Join(texts, "; ")
}
