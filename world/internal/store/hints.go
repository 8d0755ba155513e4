package store

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tickbase/tickbase/world/internal/guard"
)

// hints say what to do about the messages that newcomers meet most.
var hints = []struct{ message, hint string }{
	{"no such column: time.", "join the table, as in UPDATE … FROM time"},
	{"no such function: generate_series", "it is a table, as in SELECT value FROM generate_series(1, 8)"},
	{"no such function: ", "beyond SQLite's core there are its maths functions, hypot, rand, turn and turn_dt"},
	{"sqlite_master may not be modified", "for a dump's rtree, write its CREATE VIRTUAL TABLE and its rows in place of its own tables"},
	{"incomplete input", "look for a missing \")\", or a trigger without its \"; END\""},
	{"\u00a0", "that is a no-break space: type a plain one"},
	{`\u00a0`, "that is a no-break space: type a plain one"},
	{`near "@`, "a directive starts with \"-- @\""},
}

func isSyntaxError(err error) bool {
	says := func(text string) bool { return strings.Contains(err.Error(), text) }
	return says("syntax error") || says("incomplete input") || says("unrecognized token")
}

func withHint(err error) error {
	if errors.Is(err, guard.ErrRefused) { // a refusal has its own advice
		return err
	}
	for _, h := range hints {
		if strings.Contains(err.Error(), h.message) {
			return fmt.Errorf("%w; %s", err, h.hint)
		}
	}
	return err
}
