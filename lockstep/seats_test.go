package lockstep_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/check"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// ladder fails the join of a long name at once, and that of a third player only together with the others'.
const ladderSource = `-- @setup
CREATE TABLE ladder(id INTEGER PRIMARY KEY, name TEXT CHECK (length(name) <= 12));
CREATE TRIGGER enrol AFTER INSERT ON player BEGIN INSERT INTO ladder VALUES (new.id, new.name); END;
CREATE TABLE pair(n CHECK (n <= 2));
-- @system count
INSERT INTO pair SELECT count(*) FROM player WHERE connected; DELETE FROM pair;
`

const longName = "bartholomew-the-great"

func (r *rig) path(name string) string { return filepath.Join(r.dir, name) }

// keyed are the options of a peer that keeps its key.
func (r *rig) keyed(name string) lockstep.Options {
	return lockstep.Options{Name: name, KeyFile: r.path(name + ".key")}
}

// restart saves the session, ends it, and hosts it anew.
func (r *rig) restart(name string) *peer {
	_, err := r.host.Save(background, r.path(name))
	must(r, errors.Join(err, r.host.Close()))
	return r.start(world.Game{}, lockstep.Options{Resume: r.path(name)})
}

// resumeFrom hosts a world with the state that some entries build.
func (r *rig) resumeFrom(game world.Game, build func(apply func(proto.Entry))) *peer {
	w, err := world.New(background, game, world.Options{})
	must(r, err)
	saved := replica.New(w)
	defer saved.Close()
	saved.State.Clock.Speed = 1
	build(func(entry proto.Entry) { must(r, saved.Apply(background, entry, replica.Decide)) })
	must(r, record.Save(r.path("built"), saved.Checkpoint(), nil))
	return r.start(game, lockstep.Options{Resume: r.path("built")})
}

func TestAJoinThatWouldFailItsTickIsRefused(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(parse(ladderSource), lockstep.Options{Wait: 1})
		_, err := r.tryJoin(world.Game{}, host.Invite(), nearby, lockstep.Options{Name: longName})
		errorHas(r, err, "does not let this player in", "length(name) <= 12")
		testkit.Equal(r, "is a refusal", errors.Is(err, lockstep.ErrRefused), true)
		testkit.Equal(r, "still awaited", host.Status().Awaited, 1)
		testkit.Equal(r, "the next joiner's seat", r.join("ada", nearby).Status().Player, 1)

		_, err = lockstep.Host(background, parse(ladderSource), lockstep.Options{Name: longName})
		errorHas(r, err, "length(name) <= 12")
	})
}

func TestAJoinThatFailsOnlyOnItsTickIsPutOutThen(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(parse(ladderSource), lockstep.Options{Paused: true})
		ada, bob, third := r.join("ada", nearby), r.join("bob", nearby), r.join("third", nearby)
		must(r, errors.Join(third.Send(world.Input{Action: "x"}), third.Resume()))
		errorHas(r, third.Wait(background), "does not let this player in", "n <= 2")
		atLeast(r.T, "speed", r.speedOver(time.Second), 0.98)
		testkit.Equal(r, "players", host.ask("SELECT group_concat(name) FROM player"), "ada,bob")
		r.agree(ada, bob)
	})
}

func TestASaveThatIsStuckOnAJoinResumes(t *testing.T) {
	play(t, func(r *rig) {
		host := r.resumeFrom(parse(ladderSource), func(apply func(proto.Entry)) { apply(&proto.Join{Player: 1, Name: longName, Run: 1}) })
		must(r, host.Resume())
		atLeast(r.T, "speed", r.speedOver(time.Second), 0.98)
	})
}

func TestALeaveThatFailsItsTickIsReportedAndStopsNobody(t *testing.T) {
	play(t, func(r *rig) {
		const clingy = "-- @setup\nCREATE TRIGGER stay AFTER UPDATE ON player BEGIN SELECT RAISE(ABORT, 'do not go'); END"
		host := r.start(parse(clingy), lockstep.Options{})
		must(r, r.join("ada", nearby).Close())
		testkit.Has(r, next[event.Error](host).Message, "ada", "do not go")
		atLeast(r.T, "speed", r.speedOver(time.Second), 0.98)
	})
}

func TestAKickOutlivesAResumeUntilItIsLifted(t *testing.T) {
	for _, spectate := range []bool{false, true} {
		t.Run(fmt.Sprint("spectates: ", spectate), func(t *testing.T) {
			play(t, func(r *rig) {
				r.start(tally(), lockstep.Options{})
				opts := r.keyed("eve")
				opts.Spectate = spectate
				seat := r.joinWith(world.Game{}, nearby, opts).Status().Player
				other := r.keyed("eve")
				other.Spectate = !spectate
				twin := r.joinWith(world.Game{}, nearby, other)
				must(r, r.host.Kick(background, "eve"))
				errorHas(r, twin.Wait(background), "kicked")

				host := r.restart("kicked")
				_, err := r.tryJoin(world.Game{}, host.Invite(), nearby, opts)
				errorHas(r, err, "kicked")
				errorHas(r, host.Unkick(background, "ada"), `nobody named "ada" was kicked`)
				must(r, host.Unkick(background, "eve"))
				r.restart("forgiven")
				testkit.Equal(r, "seat", r.joinWith(world.Game{}, nearby, opts).Status().Player, seat)
			})
		})
	}
}

func TestAKickOfTheFirstReleaseOutlivesItsSeatAndCanBeLifted(t *testing.T) {
	play(t, func(r *rig) {
		id, err := transport.LoadIdentity(r.keyed("eve").KeyFile)
		must(r, err)
		host := r.resumeFrom(tally(), func(apply func(proto.Entry)) {
			apply(&proto.Join{Player: 1, Name: "eve", Key: id.Key(), Run: 1})
			apply(&proto.Leave{Player: 1, Kicked: true})
		})
		r.join("ada", nearby)
		must(r, host.Seat(background, "ada", 1))
		_, err = r.tryJoin(world.Game{}, host.Invite(), nearby, r.keyed("eve"))
		errorHas(r, err, "kicked")
		must(r, host.Unkick(background, "eve"))
		testkit.Equal(r, "seat", r.joinWith(world.Game{}, nearby, r.keyed("eve")).Status().Player, 3)
	})
}

func TestAPeerCanBeGivenTheSeatOfOneWhoLeft(t *testing.T) {
	for name, c := range map[string]struct{ spectate, cutOff bool }{
		"a player": {}, "a spectator": {spectate: true}, "a player cut off": {cutOff: true}, "a spectator cut off": {true, true},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(r *rig) {
				host := r.start(tally(), lockstep.Options{Record: r.path("host")})
				ada := r.joinWith(world.Game{}, nearby, r.keyed("ada"))
				opts := r.keyed("bob")
				opts.Spectate = c.spectate
				bob := r.joinWith(world.Game{}, faraway, opts)
				errorHas(r, host.Seat(background, "bob", 1), "ada, has not left")
				errorHas(r, host.Seat(background, "bob", 7), "no player 7")
				errorHas(r, host.Seat(background, "carl", 1), "nobody here")
				errorHas(r, bob.Seat(background, "bob", 1), "only the host")
				must(r, ada.Close())
				next[event.Left](host)
				sent := 1
				if !c.spectate {
					sent += 2
					bob.say("before")
					next[event.Applied](bob)
					bob.say("on its way")
				}
				if c.cutOff {
					bob.link.Set(cut)
				}
				must(r, host.Seat(background, "bob", 1))
				time.Sleep(6 * time.Second)
				bob.link.Set(nearby)
				bob.until("seated", func(s event.Status) bool { return s.Player == 1 })
				bob.say("after")
				time.Sleep(time.Second)
				r.agree(bob)
				testkit.Equal(r, "inputs applied", len(all[event.Applied](bob)), sent)
				testkit.Equal(r, "rows, and the last one's player", bob.ask("SELECT count(*), min(player) FROM said"), fmt.Sprint(sent, 1))
				testkit.Equal(r, "connected", bob.ask("SELECT id, name FROM player WHERE connected"), "1 bob")

				must(r, bob.Close())
				testkit.Equal(r, "bob's seat for good", r.joinWith(world.Game{}, nearby, r.keyed("bob")).Status().Player, 1)
				testkit.Equal(r, "ada has another", r.joinWith(world.Game{}, nearby, r.keyed("ada")).Status().Player > 1, true)
				must(r, host.Close())
				check.Replay(r.T, tally(), r.path("host"))
			})
		})
	}
}

func TestAPlayerWhoseSeatWasGivenAwayIsToldSo(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{})
		ada := r.join("ada", nearby)
		r.join("bob", nearby)
		ada.link.Set(cut)
		next[event.Left](host)
		must(r, host.Seat(background, "bob", 1))
		ada.link.Set(nearby)
		errorHas(r, ada.Wait(background), "given this seat to another")
	})
}

func TestAServerThatHasSeen100000VisitorsAdmitsAnotherAndKeepsEverySeat(t *testing.T) {
	play(t, func(r *rig) {
		const visitors = 100_000
		first, err := transport.LoadIdentity(r.keyed("first").KeyFile)
		must(r, err)
		r.resumeFrom(tally(), func(apply func(proto.Entry)) {
			for player := 1; player <= visitors; player++ {
				key := first.Key()
				key[0], key[1], key[2] = key[0]^byte(player-1), key[1]^byte((player-1)>>8), key[2]^byte((player-1)>>16)
				apply(&proto.Join{Player: player, Name: fmt.Sprint("guest", player), Key: key, Run: 1})
				apply(&proto.Leave{Player: player})
			}
		})
		testkit.Equal(r, "a newcomer's seat", r.join("new", nearby).Status().Player, visitors+1)
		testkit.Equal(r, "the first visitor's", r.joinWith(world.Game{}, nearby, r.keyed("first")).Status().Player, 1)
	})
}

func TestALobbyDoesNotCountAPlayerThatWasKilled(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{Wait: 2})
		killed := r.join("killed", nearby)
		time.Sleep(time.Second)
		killed.link.Set(cut)
		r.join("ada", nearby)
		testkit.Equal(r, "speed with one player", r.speedOver(15*time.Second), 0)
		r.join("bob", nearby)
		host.until("started", func(s event.Status) bool { return s.Tick > 0 })
	})
}

func TestAnEmptySessionPausesUntilAPlayerComes(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{PauseWhenEmpty: true})
		r.joinWith(world.Game{}, nearby, lockstep.Options{Spectate: true})
		bot, err := host.JoinBot(background, 1, lockstep.Options{Conn: r.net.Client(nearby).Conn})
		must(r, err)
		defer bot.Close()
		runs := func() bool { time.Sleep(time.Second); return r.speedOver(time.Second) > 0 }
		testkit.Equal(r, "runs for a spectator and its own bot", runs(), false)
		ada := r.join("ada", nearby)
		testkit.Equal(r, "runs for a player", runs(), true)
		must(r, ada.Close())
		testkit.Equal(r, "runs after it left", runs(), false)
		testkit.Equal(r, "the world saw it leave", host.ask("SELECT connected FROM player WHERE name = 'ada'"), "0")

		must(r, host.Resume())
		testkit.Equal(r, "runs when the host says so", runs(), true)
		must(r, r.join("bob", nearby).Close())
		testkit.Equal(r, "runs after the next visit", runs(), false)
		must(r, host.Pause())
		r.join("carl", nearby)
		testkit.Equal(r, "a join lifts a person's pause", runs(), false)
	})
}

func TestAHostJoinsItsResumedGameAfterItsOldPlayersHaveLeft(t *testing.T) {
	play(t, func(r *rig) {
		r.start(parse(ladderSource), lockstep.Options{})
		r.join("ada", nearby)
		r.join("bob", nearby)
		time.Sleep(time.Second)
		_, err := r.host.Save(background, r.path("full"))
		must(r, errors.Join(err, r.host.Close()))
		playing, err := lockstep.Host(background, world.Game{}, lockstep.Options{Resume: r.path("full")})
		must(r, err)
		must(r, playing.Close())
	})
}

// ships fails the join of a player who has not left.
const shipsSource = `-- @setup
CREATE TABLE ship(player_id INTEGER PRIMARY KEY);
CREATE TRIGGER first AFTER INSERT ON player BEGIN INSERT INTO ship VALUES (new.id); END;
CREATE TRIGGER back AFTER UPDATE OF connected ON player WHEN new.connected BEGIN INSERT INTO ship VALUES (new.id); END;
CREATE TRIGGER gone AFTER UPDATE OF connected ON player WHEN NOT new.connected BEGIN DELETE FROM ship WHERE player_id = new.id; END;
`

func TestAGameThatTakesNoSecondJoinSeesALeaveFirst(t *testing.T) {
	play(t, func(r *rig) {
		game, opts := parse(shipsSource), lockstep.Options{State: r.path("state")}
		host := r.start(game, opts)
		r.joinWith(game, nearby, r.keyed("ada"))
		time.Sleep(time.Second)
		r.joinWith(game, nearby, r.keyed("ada"))
		testkit.Equal(r, "after a takeover", next[event.Left](host).Reason, "it has started anew")
		must(r, host.Close())

		host = r.start(game, opts)
		r.joinWith(game, nearby, r.keyed("ada"))
		testkit.Equal(r, "after a restart", next[event.Left](host).Reason, "it has started anew")
		time.Sleep(time.Second)
		testkit.Equal(r, "ships", host.ask("SELECT count(*) FROM ship"), "1")
		must(r, host.Close())

		opts.State = r.path("solo")
		for range 2 {
			playing, err := lockstep.Host(background, game, opts)
			must(r, err)
			time.Sleep(time.Second)
			must(r, playing.Close())
		}
	})
}

// The next tick is always due, and long, so a status that waited for it would be late.
func TestWhatACallHasDoneShowsAsSoonAsItReturns(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(costing(100*time.Millisecond), lockstep.Options{})
		r.join("ada", nearby)
		host.until("joined", func(s event.Status) bool { return len(s.Peers) == 1 })
		must(r, host.Kick(background, "ada"))
		testkit.Equal(r, "peers", len(host.Status().Peers), 0)
	})
}
