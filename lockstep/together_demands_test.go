package lockstep_test

// What must hold in the session of together_test.go.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/check"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
)

// demandPrediction includes the host, which is fair.
func (b *battle) demandPrediction() {
	b.Helper()
	for _, f := range b.survivors() {
		if f.draws && f.Status().Player != 0 {
			b.await("a predicted picture for "+f.name, func() bool { return f.Status().Prediction.Reach > 0 })
		}
	}
}

// demandAgreement leaves the session paused.
func (b *battle) demandAgreement() {
	b.settle()
	status := b.host.Status()
	testkit.Equal(b, "some peer is relayed", slices.ContainsFunc(status.Peers, func(p event.Peer) bool { return p.Relayed }), true)
	testkit.Equal(b, "the last host is fair", status.FairDelay > 0, true)
	testkit.Equal(b, "migrations ran once on a component", b.host.ask(`
		SELECT DISTINCT age1 / 1000000, age2 / 1000000, sql LIKE '%USING component%'
		FROM thing, sqlite_schema AS s WHERE thing.name = 'mine' AND s.name = 'Body'`), "1 1 1")
	for _, f := range b.survivors() {
		testkit.Equal(b, f.name+"'s game", f.Game().Source == b.game.Source, true)
		testkit.Equal(b, f.name+"'s assets", len(b.game.Assets) > 0 && asset.Same(f.Game().Assets, b.game.Assets), true)
		if f.draws {
			testkit.Equal(b, f.name+"'s local state", f.group(), f.firstGroup)
			b.await("the picture of the pause for "+f.name, func() bool { return f.showsTheNewGameAt(status.Tick) })
		}
	}
}

func (f *fighter) showsTheNewGameAt(tick int64) bool {
	var frame seenFrame
	f.Frame(&frame.Frame)
	caption := frame.find(func(s world.Shape) bool { return s.Text == newCaption })
	sprite := frame.find(func(s world.Shape) bool { return s.Image != "" })
	return frame.Tick == tick && frame.Err == nil && caption != nil && sprite != nil
}

func (b *battle) demandEachInputOnce() {
	const query = `SELECT count(*), total(line + 0 = place) FROM
		(SELECT line, row_number() OVER (ORDER BY rowid) - 1 AS place FROM said WHERE player = %d)`
	for _, f := range b.survivors() {
		testkit.Equal(b, f.name+"'s lines applied, and rejected", fmt.Sprint(f.fates()), fmt.Sprint(f.goodLines, f.badLines))
		inWorld := b.host.ask(fmt.Sprintf(query, f.Status().Player))
		testkit.Equal(b, f.name+"'s lines in the world, and those in their place", inWorld, fmt.Sprint(f.goodLines, f.goodLines))
	}
}

// demandOnlyPlantedFaults allows a desync with no cells, since a reload or a change of host can take away the other world.
func (b *battle) demandOnlyPlantedFaults() {
	for _, f := range b.survivors() {
		for _, e := range all[event.Error](f.peer) {
			missedTheRelay := f.wasCutOff && strings.Contains(e.Message, "does not answer; the host serves directly")
			testkit.Equal(b, fmt.Sprintf("%s has cause for the error %q", f.name, e.Message), missedTheRelay, true)
		}
		desyncs := all[event.Desync](f.peer)
		unreported := slices.Clone(b.planted)
		slices.SortStableFunc(desyncs, func(a, b event.Desync) int { return len(b.Diffs) - len(a.Diffs) })
		for _, desync := range desyncs {
			i := slices.IndexFunc(unreported, func(cell plantedCell) bool {
				return cell.isNamedBy(desync) || cell.name == desync.Name && len(desync.Diffs) == 0
			})
			if i < 0 {
				b.Fatalf("%s reports %+v, but the planted cells were %+v", f.name, desync, b.planted)
			}
			unreported = slices.Delete(unreported, i, i+1)
		}
	}
}

// demandTrueRecordings ends the session.
func (b *battle) demandTrueRecordings() {
	last, host := b.host.Status(), b.awaitHost()
	must(b, host.End())
	survivors := b.survivors()
	for _, f := range survivors {
		must(b, f.Wait(background))
		testkit.Equal(b, f.name+"'s end", next[event.Ended](f.peer), event.Ended{Tick: last.Tick, Hash: last.Hash})
	}
	for _, f := range b.fighters {
		b.verify(f.recording)
		if f.killed {
			b.demandAgreementUntilUndone(f, survivors[0])
		}
	}
	for i, f := range survivors {
		for _, other := range survivors[:i] {
			report := b.compare(f.recording, other.recording)
			testkit.Has(b, fmt.Sprint(f.name, " and ", other.name, report.Lines()), "agree on all")
			testkit.Equal(b, "the last hash that they share", report.Hash, last.Hash)
		}
	}

	b.demandResume(lockstep.Options{Resume: host.recording}, last)
	b.demandResume(lockstep.Options{State: next[event.Saving](host.peer).Dir}, last)
}

func (b *battle) demandResume(from lockstep.Options, last event.Status) {
	resumed := b.rig.start(world.Game{}, from)
	testkit.Equal(b, "the resumed world", next[event.Ready](resumed), event.Ready{Tick: last.Tick, Hash: last.Hash})
	testkit.Equal(b, "the resumed assets", asset.Same(resumed.Game().Assets, b.game.Assets), true)
	must(b, resumed.Step(5))
	resumed.until("stepped", func(s event.Status) bool { return s.Tick == last.Tick+5 })
	must(b, resumed.End())
}

func (b *battle) verify(recording string) {
	file, err := record.Open(recording, world.Limits{})
	must(b, err)
	defer file.Close()
	must(b, errors.Join(file.Verify(), file.CheckAssets(), file.CheckSnapshots()))
	game, err := file.Game(nil, false)
	must(b, err)
	check.Replay(b, game, recording)
}

// demandAgreementUntilUndone lets a killed host's recording part from a survivor's only where the next host began.
func (b *battle) demandAgreementUntilUndone(killed, survivor *fighter) {
	report := b.compare(killed.recording, survivor.recording)
	known := all[event.HostChanged](killed.peer)
	undone := slices.ContainsFunc(all[event.HostChanged](survivor.peer), func(change event.HostChanged) bool {
		return !slices.Contains(known, change) && change.Tick < report.Tick
	})
	if !report.OK && !undone {
		b.Fatalf("%s, who was killed, and %s: %v", killed.name, survivor.name, report.Lines())
	}
}
