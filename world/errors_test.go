package world_test

import (
	"errors"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

func TestAnErrorTellsASectionFromASystem(t *testing.T) {
	for system, want := range map[string]string{
		"":       "g.sql:3: oops",
		"@setup": "g.sql:3: @setup: oops",
		"@draw":  "g.sql:3: @draw: oops",
		"@bot":   "g.sql:3: @bot: oops",
		"think":  `g.sql:3: system "think": oops`,
		"@home":  `g.sql:3: system "@home": oops`,
	} {
		err := &world.Error{File: "g.sql", Line: 3, System: system, Err: errors.New("oops")}
		testkit.Equal(t, "text", err.Error(), want)
	}
}

func TestTheWallClockIsARefusalByItsCauseAndNotByItsWords(t *testing.T) {
	w := fromGo(t, "CREATE TABLE t(v); CREATE TRIGGER g AFTER INSERT ON t BEGIN SELECT RAISE(ABORT, new.v); END")
	err := w.Exec(background, "SELECT date(?)", "now")
	errorHas(t, err, "this date is not allowed: "+sqlite.WallClock)
	testkit.Equal(t, "reading the clock is refused", errors.Is(err, world.ErrNotAllowed), true)
	err = w.Exec(background, "INSERT INTO t VALUES (?)", sqlite.WallClock)
	errorHas(t, err, sqlite.WallClock)
	testkit.Equal(t, "a game's own error is refused", errors.Is(err, world.ErrNotAllowed), false)
}
