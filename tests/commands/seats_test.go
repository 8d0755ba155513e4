package commands_test

import (
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

func TestBotsAndAnUnnamedHostGetTheirSeatsBackOnResume(t *testing.T) {
	m := newMachine(t)
	const seats = "SELECT id, name FROM player WHERE connected"
	play := func(args ...string) (*harness.Process, string) {
		host := m.Start("client", append(args, "--headless", "--listen", "127.0.0.1:0", "--bots", "2", "--game", "sumo", "--wait", "0")...)
		host.Take("event=joined name=bot1")
		host.Take("event=joined name=bot2")
		host.Say("step 1").Await("event=paused by=player1")
		return host, host.SQL(seats)
	}
	first, before := play("--paused")
	first.Say("save game.tick").Await("event=saved")
	testkit.Equal(t, "exit status", first.Say("quit").Exit(), 0)
	second, after := play("--resume", "game.tick")
	testkit.Equal(t, "seats", after, before)
	testkit.Equal(t, "players there have been", second.SQL("SELECT count(*) FROM player"), "[[3]]")
}

func TestTheConsoleKicksUnkicksAndSeats(t *testing.T) {
	m := newMachine(t)
	host, invite := m.Host("--game", "sumo", "--wait", "0", "--pause-when-empty")
	host.Await("event=paused tick=0")
	eve := m.Client(invite, "--name", "eve")
	host.Await("event=resumed")
	host.Say("kick eve")
	testkit.Equal(t, "exit status of a kicked client", eve.Exit(), 3)
	host.Say("unkick eve").Await("event=notice")
	testkit.Equal(t, "exit status after a return", m.Client(invite, "--name", "eve").Say("quit").Exit(), 0)
	host.Await("event=left reason=quit")

	watcher := m.Client(invite, "--name", "a watcher", "--spectate")
	testkit.Has(t, host.Say("seat a watcher").Await("event=error").Text("message"), "seat NAME PLAYER")
	host.Say("seat a watcher 1")
	watcher.Await("event=joined player=1")
	watcher.Say("input dash").Await("event=applied action=dash")
}
