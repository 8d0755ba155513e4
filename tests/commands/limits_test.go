package commands_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

func TestEveryCommandKeepsToTheLimits(t *testing.T) {
	m := newMachine(t)
	m.WriteFile("big.sql", "-- @setup\nCREATE TABLE heap(b);\nINSERT INTO heap VALUES (zeroblob(6000000)), (random());\n")
	host, invite := m.Host("--game", "big.sql")
	host.Say("save big.tick").Await("event=saved")
	for _, line := range []string{
		"host --listen 127.0.0.1:0 --game big.sql",
		"host --listen 127.0.0.1:0 --resume big.tick",
		"client --listen 127.0.0.1:0 --headless --game big.sql",
		"client --headless " + invite,
		"client --replay big.tick",
		"check run big.sql",
		"check net big.sql",
		"check bench big.sql",
		"check replay big.tick",
		"check sql big.tick VALUES(1)",
		"check export big.tick big.db",
	} {
		words := strings.Fields(line)
		for limit, want := range map[string]string{"1": "limit", "-1": "--max-world-mb -1 is out of range"} {
			p := m.Start(words[0], append(words[1:], "--max-world-mb="+limit)...)
			testkit.Equal(t, fmt.Sprint(line, " fails with ", limit), p.Exit() > 1, true)
			testkit.Has(t, p.Stderr(), want)
		}
	}

	other, _ := m.Host("--game", "big.sql")
	other.Say("save other.tick").Await("event=saved")
	parting := m.Check(1, "diff", "big.tick", "other.tick", "--max-world-mb=1")
	testkit.Has(t, fmt.Sprint(parting["warnings"]), "could not be compared", "limit")
}
