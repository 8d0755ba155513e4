package simulator_test

// Moments around an upgrade that random trouble seldom meets.

import (
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/proto"
)

func nextVersion(e *edition) { e.version++ }

func TestAClientRunsEveryTickBeforeAnUpgradeWhoseSnapshotComesEarly(t *testing.T) {
	for name, upgrade := range map[string]func(*simulation, *peer){
		"while she is busy": (*simulation).upgradeWhileBusy,
		"ahead of the log":  (*simulation).upgradeAheadOfTheLog,
	} {
		t.Run(name, func(t *testing.T) {
			s := newSimulation(t, 1, 60)
			ada := s.launch(0)
			s.runFor(time.Second)
			first := ada.node.Replica().State.Tick - ada.ticksRun
			upgrade(s, ada)
			s.runFor(time.Second)
			testkit.Equal(t, "version", ada.node.Replica().World.Game().Version, "2")
			testkit.Equal(t, "ticks that she has run", ada.ticksRun, ada.node.Replica().State.Tick-first)
		})
	}
}

func (s *simulation) upgradeWhileBusy(p *peer) {
	p.busyTill = s.now.Add(400 * time.Millisecond)
	s.runFor(200 * time.Millisecond)
	s.reload(nextVersion)
}

// upgradeAheadOfTheLog has an upgrade's snapshot reach a client before the last ticks of the old rules.
func (s *simulation) upgradeAheadOfTheLog(p *peer) {
	p.link.weather.partitioned = true
	s.runFor(100 * time.Millisecond)
	s.reload(nextVersion)
	s.runFor(0)
	transfers := p.link.other.transfers.queue
	arrive := transfers[0]
	transfers[0] = func() {}
	p.handle(arrive)
	p.link.weather.partitioned = false
}

func TestAClientThatMissedAnUpgradeOfAPausedGameDoesNotWaitForTheLog(t *testing.T) {
	s := newSimulation(t, 1, 60)
	ada := s.launch(0)
	s.runFor(time.Second)
	s.host.control(proto.Command{Control: proto.Pause})
	s.runFor(time.Second)
	weather := ada.link.weather
	weather.partitioned = true
	ada.handle(ada.link.lose)
	s.reload(nextVersion)
	s.runFor(100 * time.Millisecond)
	weather.partitioned = false
	s.runFor(2 * time.Second)
	testkit.Equal(t, "version", ada.node.Replica().World.Game().Version, "2")
}

func TestAClientThatHasTheUpgradesEntryAndLosesItsSnapshotAsksForAnother(t *testing.T) {
	s := newSimulation(t, 1, 60)
	ada := s.launch(0)
	s.runFor(time.Second)
	ada.setTickCost(100 * time.Millisecond) // so that the entry still waits when she says hello
	s.runFor(300 * time.Millisecond)
	s.reload(nextVersion)
	s.runFor(0)
	ada.link.other.transfers.queue[0] = func() {}
	s.runFor(200 * time.Millisecond)
	ada.handle(ada.link.lose)
	s.runFor(500 * time.Millisecond)
	ada.setTickCost(0)
	s.runFor(2 * time.Second)
	testkit.Equal(t, "her phase", ada.node.Status(ada.clock()).Phase, event.Playing)
	testkit.Equal(t, "version", ada.node.Replica().World.Game().Version, "2")
}

// stepCorrupted has a paused session run one tick, which goes wrong on a client.
func (s *simulation) stepCorrupted(p *peer, sql string) {
	r := p.node.Replica()
	p.excuses.corruptedTicks = append(p.excuses.corruptedTicks, r.State.Tick+1)
	s.must(r.World.Exec(background, sql))
	s.host.control(proto.Command{Control: proto.Step, Ticks: 1})
}

func TestTheEvidenceOfADesyncBesideAnUpgradeIsNeverOfTheOtherRules(t *testing.T) {
	s := newSimulation(t, 1, 60)
	ada := s.launch(0)
	s.runFor(time.Second)
	s.host.control(proto.Command{Control: proto.Pause})
	s.runFor(time.Second)

	s.stepCorrupted(ada, "UPDATE spare SET n = 1")
	s.runFor(20 * time.Millisecond) // the host has run the tick, and has not heard of hers
	s.reload(nextVersion)
	s.runFor(time.Second)
	testkit.Equal(t, "the tick before has a world", s.host.disputes[0].Host.Snapshot != nil, false)

	s.stepCorrupted(ada, "DROP TABLE seen") // it fails, so the evidence is the upgraded world itself
	s.runFor(time.Second)
	r, err := s.host.disputes[1].Host.Restore(background, limits)
	testkit.Must(t, err)
	r.Close()
	s.demandAgreement(s.heal())
}
