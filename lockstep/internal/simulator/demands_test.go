package simulator_test

// What must hold, whatever the trouble. An excuse is no wider than the trouble that was planted.

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/proto/stored"
	"github.com/tickbase/tickbase/world"
)

// So many of these end a client's part in the session.
const maxDesyncs, maxRunaways = 3, 3

// excuses is what was done to one peer.
type excuses struct {
	quit, dismissed bool
	// corruptedTicks are those that a planted corruption spoils.
	corruptedTicks []int64
	// desyncs counts those that it has had, and heardOf those of them that a host has reported.
	desyncs, heardOf int
	// cutOffUntil is when it could last not be heard, and slowUntil when its ticks last stopped being slow.
	cutOffUntil, slowUntil time.Time
	// heardAt is when its last report reached a host.
	heardAt     time.Time
	hostChanged bool
	// lostInputs is set once a person's word or a restart has cost it some.
	lostInputs bool
}

func (e *excuses) cutOff(until time.Time) {
	if until.After(e.cutOffUntil) {
		e.cutOffUntil = until
	}
}

// demandOneLog notes the host's entry, or holds a client's to it.
func (s *simulation) demandOneLog(p *peer, applied replication.Applied) {
	encoded, epoch := stored.Latest().AppendEntry(nil, applied.Entry), p.node.Replica().State.Epoch
	if p != s.host {
		if log := s.logs[epoch]; applied.Index >= int64(len(log)) || !bytes.Equal(log[applied.Index], encoded) {
			s.failf("run %d has another entry %d than the host: %+v", p.run, applied.Index, applied.Entry)
		}
		return
	}
	if applied.Index != int64(len(s.log())) {
		s.failf("the host logged entry %d after %d entries", applied.Index, len(s.log()))
	}
	s.logs[epoch] = append(s.log(), encoded)
	switch e := applied.Entry.(type) {
	case *proto.Leave:
		s.demandCauseOfLeave(s.logged.Seat(e.Player), e)
	case *proto.Withdraw:
		for _, place := range e.Places {
			s.demandOwnFault(&s.logged, s.logged.Waiting[place], e.Reason)
		}
	case *proto.Refuse:
		if strings.Contains(e.Reason, "held back") && s.runawaysOf[s.logged.Seat(e.Player).Key] == 0 {
			s.failf("player %d was held back, and has sent no runaway", e.Player)
		}
	case *proto.Postpone:
		s.tally.postponements++
	case *proto.Reload:
		s.tally.reloads++
	case *proto.Upgrade:
		s.tally.upgrades++
	case *proto.Move:
		s.tally.moves++
		s.unseated[s.logged.Seat(e.To).Run] = true
	}
	s.must(s.logged.Apply(applied.Entry))
}

// demandOwnFault lets an input be rejected only with the error that it causes itself, or for what its own sender did.
func (s *simulation) demandOwnFault(state *proto.State, w proto.Waiting, reason string) {
	in, says := w.Input, func(text string) bool { return strings.Contains(reason, text) }
	if w.Run == 0 {
		s.failf("a join or a leave was rejected: %s", reason)
	}
	sender := s.senderOf(w.Run)
	leaves := state.Seat(w.Player).Run != w.Run || sender.dead || sender.excuses.dismissed || sender.excuses.quit
	switch {
	case (in.Action == trap || in.Action == wreck) && says(`"on `+in.Action):
	case in.Data == badData && says("CHECK"):
	case in.X == endless && says(`"on count"`), in.Y == endless && says(`"toil"`):
		s.tally.runaways++
	case says("changed its sender's seat") && s.seating, says("kicked") && s.kicking:
	case says("held back") && s.runawaysOf[sender.key()] > 0:
	case !says("system") && (leaves || says("silent") || says(" desyncs ")), says("ran away") && sender.excuses.dismissed: // it is put out
	default:
		s.failf("input %+v of run %d was rejected for no fault of its own: %s", in, w.Run, reason)
	}
}

// senderOf is the latest process of a run. A restarted host takes up the run that it was.
func (s *simulation) senderOf(run uint64) *peer {
	for _, p := range slices.Backward(s.peers) {
		if p.voter.Run == run {
			return p
		}
	}
	return s.peers[run-1]
}

// recently allows a peer the time to notice that its trouble is over, get a new link, and catch up.
func (s *simulation) recently(trouble time.Time) bool { return s.now.Sub(trouble) < 20*time.Second }

// demandCauseOfDismissal matches each goodbye of the host's to the trouble that it names.
func (s *simulation) demandCauseOfDismissal(p *peer, goodbye *proto.Goodbye) {
	if goodbye.Reason == proto.NotHosting && s.history != nil {
		return
	}
	switch {
	case p.dead:
	case goodbye.Reason == proto.TooSlow && (p.tickCost > 0 || s.recently(p.excuses.slowUntil)):
	case goodbye.Reason == proto.Desynced && p.excuses.desyncs >= maxDesyncs:
	case goodbye.Reason == proto.RanAway && s.runawaysOf[p.key()] >= maxRunaways:
	case goodbye.Reason == proto.Replaced && s.unseated[uint64(p.run)]:
	case goodbye.Reason == proto.Kicked && s.kicked[p.key()]:
	case goodbye.Reason == proto.Over && p.node.Done():
	case goodbye.Reason == proto.Over && s.history != nil && !s.healed: // the last player has quit, in the midst of trouble
	default:
		s.failf("run %d was put out with no cause: %s", p.run, goodbye.Text)
	}
	p.excuses.dismissed = true
}

func (s *simulation) demandCauseOfLeave(seat *proto.Seat, leave *proto.Leave) {
	const dropAfter = 9900 * time.Millisecond // ten seconds, by a clock that may run fast
	p := s.peers[seat.Run-1]
	e := p.excuses
	silenced := s.now.Sub(e.heardAt) >= dropAfter && (p.dead || p.weather.stormy() || s.recently(e.cutOffUntil))
	neverReturned := s.hostConfig.KeepSeats && strings.Contains(leave.Reason, "did not return") &&
		(!p.live() || p.weather.stormy() || s.recently(e.cutOffUntil) || p.link.other.owner != s.host)
	startedAnew := s.hostConfig.KeepSeats && leave.Reason == "it has started anew" && slices.ContainsFunc(s.peers, func(other *peer) bool {
		return other != p && other.key() == p.key()
	})
	if !s.epochStarting && !startedAnew && !neverReturned && !silenced && !e.quit && !e.dismissed && e.desyncs < maxDesyncs {
		s.failf("run %d lost its seat with no cause: %s", p.run, leave.Reason)
	}
}

// demandCauseOfDesync lets each corruption excuse one report from its own peer, and one from a host.
func (s *simulation) demandCauseOfDesync(reporter *peer, d replication.Desync) {
	name := strings.TrimSuffix(d.Name, "-2") // a spectator that once had a seat gets that, since the seat keeps its name
	for _, p := range s.peers {
		e := &p.excuses
		if p.name() != name || !slices.Contains(e.corruptedTicks, d.Tick) {
			continue
		}
		switch {
		case d.PeerIsRemote && e.heardOf < len(e.corruptedTicks):
			e.heardOf++
			return
		case p == reporter && e.desyncs < len(e.corruptedTicks):
			e.desyncs++
			s.tally.desyncs++
			return
		}
	}
	s.failf("%s went out of step on tick %d with no cause: %v %s", d.Name, d.Tick, d.Tables, d.Note)
}

func (s *simulation) demandAgreement(survivors []*peer) {
	host := s.host.node.Replica()
	for _, p := range survivors {
		r := p.node.Replica()
		if !p.node.Done() || p.node.Err() != nil || r.State.Index != host.State.Index || r.World.Hash() != host.World.Hash() {
			s.failf("run %d did not end on the host's entry %d: %v, %+v", p.run, host.State.Index, p.node.Err(), p.node.Status(s.now))
		}
		if ours, theirs := s.editions[editionKey(r.World.Game())], s.editions[editionKey(host.World.Game())]; ours != theirs {
			s.failf("run %d ended with the game %+v, and the host with %+v", p.run, ours, theirs)
		}
	}
	s.tally.survivors += len(survivors) - 1
}

func (s *simulation) demandCauseOfEachEnd() {
	for _, p := range s.peers {
		err := p.node.Err()
		_, dismissed := errors.AsType[*replication.Dismissal](err)
		switch {
		case err == nil:
		case dismissed && p.excuses.dismissed:
		case errors.Is(err, replica.ErrDesync) && p.excuses.desyncs >= maxDesyncs:
		default:
			s.failf("run %d ended with: %v", p.run, err)
		}
	}
}

func (s *simulation) ask(query string) (column []string) {
	s.must(s.host.node.Replica().World.View(background, func(v *world.View) (err error) {
		column, err = world.Select[string](v, query)
		return err
	}))
	return column
}

// demandEachInputOnce returns the actions that have run.
func (s *simulation) demandEachInputOnce() (ran map[string]bool) {
	ran = map[string]bool{}
	lastOf := map[string]string{}
	for _, action := range s.ask("SELECT action FROM seen ORDER BY rowid") {
		run, _, _ := strings.Cut(action, "/")
		if action <= lastOf[run] {
			s.failf("input %s ran twice or out of order", action)
		}
		ran[action], lastOf[run] = true, action
	}
	s.tally.inputs += len(ran)
	return ran
}

// demandTrueFates holds what each sender was told against the world.
func (s *simulation) demandTrueFates(survivors []*peer, ran map[string]bool) {
	for _, p := range s.peers {
		for _, action := range slices.Sorted(maps.Keys(p.sent.fates)) {
			f := p.sent.fates[action]
			told := f.applied + f.released + f.rejected
			fault := ""
			switch {
			case s.history != nil && !slices.Contains(survivors, p), p.excuses.lostInputs && told <= 2*f.sent:
			case f.undone && f.rejected > 0 && told <= 2*f.sent && told >= f.sent: // it was judged anew
			case told > f.sent || f.applied > 1 && action != count:
				fault = "was settled twice"
			case told < f.sent && slices.Contains(survivors, p):
				fault = "was never settled"
			case action == count: // it is shared by many inputs, and leaves no row
			case f.applied == 1 && f.rejected > 0 && !p.excuses.hostChanged:
				fault = "had its release rejected"
			case s.undone[action]:
			case f.applied == 1 && !ran[action]:
				fault = "never ran"
			case f.applied == 0 && ran[action] && told == f.sent:
				fault = "ran"
			}
			if fault != "" {
				s.failf("input %s of run %d %s, and its sender was told %+v", action, p.run, fault, *f)
			}
			s.tally.rejections += f.rejected
		}
	}
}

// demandHolds works out from the log which keys are down: a release, a leave and a join each let go.
func (s *simulation) demandHolds(survivors []*peer, ran map[string]bool) {
	holder := map[string]int{}
	letGo := func(player int) { maps.DeleteFunc(holder, func(_ string, by int) bool { return by == player }) }
	for _, encoded := range s.log() {
		switch e := s.decode(encoded).(type) {
		case *proto.Join:
			letGo(e.Player)
		case *proto.Leave:
			letGo(e.Player)
		case *proto.Move:
			letGo(e.From)
		case *proto.Act:
			if e.Input.Kind == proto.InputPress && ran[e.Input.Action] {
				holder[e.Input.Action] = e.Player
			} else {
				delete(holder, e.Input.Action)
			}
		}
	}
	held := s.ask("SELECT action FROM held ORDER BY action")
	if want := slices.Sorted(maps.Keys(holder)); !slices.Equal(held, want) {
		s.failf("the world holds %v, and the log %v", held, want)
	}
	for _, action := range held {
		if !slices.ContainsFunc(survivors, func(p *peer) bool { return slices.Contains(p.sent.down, action) }) {
			s.failf("input %s is stuck down: its sender has let go of it, or is gone", action)
		}
	}
	s.tally.holds += len(held)
}
