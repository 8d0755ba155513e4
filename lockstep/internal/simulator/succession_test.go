package simulator_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/proto"
)

func TestLostHostsEndInOneHostOneLogOneHashAndEachInputOnce(t *testing.T) {
	var total tally
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := newSuccession(t, seed, hzFor(seed))
			s.tally = total
			goesOn := true
			for round := 0; round < 3 && goesOn; round++ {
				s.round()
				goesOn = s.mend()
			}
			if goesOn {
				s.runFor(10 * time.Second) // for the dead to lose their seats
				survivors := s.finish()
				s.demandAgreement(survivors)
				ran := s.demandEachInputOnce()
				s.demandTrueFates(survivors, ran)
				s.demandHolds(survivors, ran)
			} else {
				s.tally.extinct++
			}
			s.demandCauseOfEachEnd()
			total = s.tally
		})
	}
	t.Logf("%+v", total)
	rarest := min(total.elections, total.handovers, total.ambushes, total.words, total.lostMajorities, total.rewinds, total.resumes)
	if *seeds >= quickSeeds && (rarest == 0 || total.extinct > int(*seeds)/4) {
		t.Error("some kind of trouble never happened, or too few sessions lived to be judged")
	}
}

func TestNeitherAStrangerNorASpectatorHasASayInWhoHosts(t *testing.T) {
	s := newSuccession(t, 1, 60)
	first, watcher := s.host, s.clients[maxClients-1]
	stranger := s.newPeer(identity{number: 9})
	stranger.dead = true
	session := first.node.Replica().State.Succession
	for _, liar := range []*peer{watcher, stranger} {
		for _, p := range s.live() {
			l := &link{sim: s, weather: &weather{}, owner: p, other: &link{owner: liar, closed: true}}
			forged := proto.Stance{
				Session: session.Charter.Session, Run: uint64(liar.run), Footing: proto.Hosting, Promised: 9, VotedFor: uint64(liar.run),
				Latest: proto.Term{Number: 9, Run: uint64(liar.run)}, Host: proto.Contact{Voter: liar.voter},
			}
			p.handle(func() {
				p.node.Opened(l, p.clock())
				p.node.Receive(l, &forged, true, p.clock())
				forged.Run = session.Voters[1].Run // and with a voter's run, which anyone can read in the log
				p.node.Receive(l, &forged, true, p.clock())
				testkit.Equal(t, "peers that it looks for", len(p.node.Wanted(p.clock())), 0)
			})
		}
	}
	s.runFor(10 * time.Second)
	testkit.Equal(t, "the term", s.host.position().Term, session.Term)
	testkit.Equal(t, "all are with the first host", s.isSettled(), true)
}

func TestAPlayerLosesItsSayWhenItIsKickedOrLeaves(t *testing.T) {
	for _, kicked := range []bool{true, false} {
		s := newSuccession(t, 1, 60)
		host, liar := s.host, s.clients[2]
		session := host.node.Replica().State.Succession
		call := &link{sim: s, weather: &weather{}, owner: host, other: &link{owner: liar, closed: true}}
		promise := func(number int64) {
			stance := &proto.Stance{Session: session.Charter.Session, Run: uint64(liar.run), Latest: session.Term, Promised: number}
			host.handle(func() { host.node.Receive(call, stance, true, host.clock()) })
			s.runFor(time.Second)
		}
		host.handle(func() { host.node.Opened(call, host.clock()) })
		promise(1)
		liar.dead = true
		if kicked {
			s.kick(liar)
		}
		for range 12 {
			promise(1)
		}
		promise(2)
		testkit.Equal(t, "the term", s.host.position().Term, session.Term)
	}
}

func TestEntriesThatWereAskedForOnACallAreNotTakenForTheLogOfItsHost(t *testing.T) {
	s := newSuccession(t, 1, 60)
	ada := s.clients[2]
	ada.handle(ada.link.lose)
	s.host.dead = true
	s.runFor(500 * time.Millisecond)
	before := ada.node.Replica().State
	call := &link{sim: s, weather: &weather{}, owner: ada, other: &link{owner: s.host}, dialled: true}
	ada.handle(func() {
		ada.open(call)
		hosting := &proto.Stance{Session: before.Succession.Charter.Session, Footing: proto.Hosting, Latest: before.Succession.Term}
		ada.node.Receive(call, hosting, true, ada.clock())
	})
	s.runFor(0)
	late := &proto.Log{First: before.Index, Entries: proto.AppendEntry(nil, &proto.Ban{Name: "of another term"})}
	ada.handle(func() { ada.node.Receive(call, late, true, ada.clock()) })
	s.runFor(100 * time.Millisecond)
	testkit.Equal(t, "its entries", ada.node.Replica().State.Index, before.Index)
}

func TestANewHostLogsItsOwnInputsThatNeverArrived(t *testing.T) {
	s := newSuccession(t, 1, 60)
	s.host.dead = true
	players := s.clients[2 : maxClients-1]
	for _, p := range players {
		p.tap("unsent")
	}
	s.runFor(5 * time.Second)
	testkit.Equal(t, "inputs", len(s.ask("SELECT data FROM seen")), len(players))
}

func TestAClientWithoutAVerifiedWorldCannotTakeOver(t *testing.T) {
	s := newSuccession(t, 1, 60)
	last := s.clients[3]
	for _, p := range s.peers {
		p.dead = p != last
	}
	s.runFor(time.Second)
	s.corrupt(last)
	s.runFor(5 * time.Second)
	testkit.ErrorHas(t, last.node.TakeOver(last.clock()), "no verified world")
}
