package replication

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

func (s *Sequencer) runTick(now time.Time) {
	err := s.step(s.State.Waiting)
	if err != nil {
		err = s.readmit(err, now)
	}
	if err != nil {
		s.clock.Pause()
		entry := &proto.SetClock{Cause: proto.Fault, By: hostName, Clock: s.State.Clock}
		entry.Clock.PausedBy, entry.Clock.Failure = hostName, err.Error()
		s.logClock(entry, now)
		return
	}
	s.clock.Next()
	s.pace.ticked(s.World.Game().Hz, now)
	clear(s.waitingOf)
	s.waitingBytes = 0
	s.log(&proto.Tick{Hash: s.World.Hash()}, now)
	s.playBot(now)
}

// trial searches for the inputs that make a tick fail.
type trial struct {
	s        *Sequencer
	admitted []bool
	reasons  []string
	budget   int
	hurried  bool
}

// readmit runs a failed tick with as many of its inputs as it can take, and withdraws the rest.
func (s *Sequencer) readmit(failure error, now time.Time) error {
	waiting := s.State.Waiting
	t := trial{s, make([]bool, len(waiting)), make([]string, len(waiting)), retryBudget, false}
	var senders [][]int
	senderOf := map[int]int{}
	for place, w := range waiting {
		if kind := w.Input.Kind; kind == proto.InputJoin || kind == proto.InputLeave || kind == proto.InputRelease {
			t.admitted[place] = true
			continue
		}
		if _, known := senderOf[w.Player]; !known {
			senderOf[w.Player], senders = len(senders), append(senders, nil)
		}
		senders[senderOf[w.Player]] = append(senders[senderOf[w.Player]], place)
	}
	if len(senders) == 0 {
		return failure
	}
	if err := t.try(nil); err != nil {
		return err
	}
	t.hurried = errors.Is(failure, world.ErrLimit)
	// Every sender gets a try, and then those at fault get equal shares of the rest, so a flood of bad inputs costs only its own sender.
	culprits := t.sift(senders, failure)
	for i, culprit := range culprits {
		reserved := t.budget - t.budget/(len(culprits)-i) // the later ones' share
		t.budget -= reserved
		t.sift(slices.Collect(slices.Chunk(culprit.places, 1)), culprit.err)
		t.budget += reserved
	}
	t.withdraw(now)
	return s.step(s.State.Waiting)
}

type failedGroup struct {
	places []int
	err    error
}

// sift takes groups that together fail. It admits those that work, by halving, and returns the others.
func (t *trial) sift(groups [][]int, failure error) (failed []failedGroup) {
	if len(groups) == 1 {
		for _, place := range groups[0] {
			t.reasons[place] = failure.Error()
		}
		return []failedGroup{{groups[0], failure}}
	}
	for i, half := range [][][]int{groups[:len(groups)/2], groups[len(groups)/2:]} {
		err := failure
		if knownToFail := i == 1 && len(failed) == 0; t.budget > 0 && !knownToFail {
			err = t.try(slices.Concat(half...))
		}
		if err != nil {
			failed = append(failed, t.sift(half, err)...)
		}
	}
	return failed
}

// try admits more inputs if the tick would run with them.
func (t *trial) try(places []int) error {
	with := slices.Clone(t.admitted)
	for _, place := range places {
		with[place] = true
	}
	var inputs []proto.Waiting
	for place, w := range t.s.State.Waiting {
		if with[place] {
			inputs = append(inputs, w)
		}
	}
	try := t.s.World.Try
	if t.hurried {
		try = t.s.World.TryBriefly
	}
	err := try(context.Background(), replica.Inputs(nil, inputs)...)
	if t.budget--; err == nil {
		t.admitted = with
	} else if errors.Is(err, world.ErrLimit) {
		t.budget -= runawayCost
	}
	return err
}

// withdraw logs one entry for each run of inputs with the same reason.
func (t *trial) withdraw(now time.Time) {
	var entries []*proto.Withdraw
	for place, admitted := range t.admitted {
		if admitted {
			continue
		}
		if n := len(entries); n == 0 || entries[n-1].Reason != t.reasons[place] {
			entries = append(entries, &proto.Withdraw{Reason: t.reasons[place]})
		}
		last := entries[len(entries)-1]
		last.Places = append(last.Places, place)
	}
	gone := 0
	for _, entry := range entries {
		for i := range entry.Places {
			entry.Places[i] -= gone
		}
		gone += len(entry.Places)
		t.s.log(entry, now)
	}
}
