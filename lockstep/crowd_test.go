package lockstep_test

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
)

var (
	crowdSize    = flag.Int("crowd", 40, "how many players TestACrowdAgrees has")
	crowdSeconds = flag.Int("crowd-seconds", 3, "how long they play, in virtual time")
)

// plaza keeps only a count for each player, since every peer runs every input.
func plaza(hz int) world.Game {
	return parse(fmt.Sprintf(`-- @hz %d
-- @setup
CREATE TABLE heard(player INTEGER PRIMARY KEY, count INTEGER);
-- @system count
INSERT INTO heard SELECT player_id, 1 FROM input WHERE action = 'say' ON CONFLICT DO UPDATE SET count = count + 1;`, hz))
}

// chatter has each peer send an input a second.
func chatter(peers []*peer, seconds int) {
	for range seconds {
		for _, p := range peers {
			p.say("")
			time.Sleep(time.Second / time.Duration(len(peers)))
		}
	}
}

func TestACrowdAgrees(t *testing.T) {
	play(t, func(r *rig) {
		count, seconds := *crowdSize, *crowdSeconds
		host := r.start(plaza(60), lockstep.Options{Wait: count, MaxPlayers: count})
		var peers []*peer
		for len(peers) < count {
			peers = append(peers, r.crowd(min(count-len(peers), 250), netsimQuality(100, 1))...)
		}
		host.until("started", func(s event.Status) bool { return s.Tick > 0 })
		chatter(peers, seconds)
		var applied []event.Applied
		for _, p := range peers {
			for range seconds {
				applied = append(applied, next[event.Applied](p))
			}
		}
		end := r.agree(peers...)
		r.Logf("%d players agree up to tick %d, on %d inputs; median delay %v, 99th percentile %v",
			count, end.Tick, len(applied), percentile(applied, 50), percentile(applied, 99))
		atLeast(r.T, "ticks", int(end.Tick), 60*seconds)
		heard := host.ask(fmt.Sprint("SELECT count(*) FROM heard WHERE count = ", seconds))
		testkit.Equal(r, "players heard each second", heard, fmt.Sprint(count))
		setbacks := len(all[event.Desync](host)) + len(all[event.Left](host))
		for _, p := range peers {
			setbacks += len(all[event.Resynced](p)) + len(all[event.Reconnected](p))
		}
		testkit.Equal(r, "desyncs, leaves, skipped ticks and reconnects", setbacks, 0)
		must(r, host.Close())
	})
}

// packetsASecond counts for as long as the function takes.
func (p *peer) packetsASecond(during func()) (up, down float64) {
	start := time.Now()
	upBefore, downBefore := p.link.Packets()
	during()
	upAfter, downAfter := p.link.Packets()
	seconds := time.Since(start).Seconds()
	return float64(upAfter-upBefore) / seconds, float64(downAfter-downBefore) / seconds
}

// What is sent at one instant may or may not share a packet, as the goroutines happen to run. So the bounds hold either way.
func TestACleanLinkGetsOnePacketForEachTickAndALossyOneItsRepeats(t *testing.T) {
	// Besides its ticks, a peer gets 2 rosters a second and QUIC's answers to its 10 reports. The ends of the count may add one.
	const others = 13
	// At 60 Hz the next tick comes before a repeat is due.
	for hz, roundsWithLoss := range map[int]int{20: 3, 60: 1} {
		t.Run(fmt.Sprint(hz, "Hz"), func(t *testing.T) {
			play(t, func(r *rig) {
				r.start(plaza(hz), lockstep.Options{})
				ada := r.join("ada", netsimQuality(60, 0))
				packetsAfter := func(lossPercent int, wait time.Duration) float64 {
					ada.link.Set(netsimQuality(60, lossPercent))
					time.Sleep(wait)
					_, down := ada.packetsASecond(func() { time.Sleep(5 * time.Second) })
					return down
				}
				atMost(r.T, "packets on a clean link", packetsAfter(0, 5*time.Second), float64(hz+others))
				atLeast(r.T, "packets with loss", packetsAfter(10, 5*time.Second), float64(hz*roundsWithLoss))
				atMost(r.T, "packets once it is clean again", packetsAfter(0, 11*time.Second), float64(hz+others))
			})
		})
	}
}

// longestWait is the longest that a peer goes without a tick, within a time.
func (p *peer) longestWait(within time.Duration) (longest time.Duration) {
	last, lastAt := p.Status().Tick, time.Now()
	for start := time.Now(); time.Since(start) < within; time.Sleep(time.Millisecond) {
		if now := p.Status().Tick; now != last {
			last, lastAt = now, time.Now()
		}
		longest = max(longest, time.Since(lastAt))
	}
	return longest
}

func TestACleanLinksFirstLossIsSoonMadeUp(t *testing.T) {
	const roundTrip = 60 * time.Millisecond
	for _, c := range []struct {
		hz           int
		outage, most time.Duration
	}{
		{hz: 60, outage: tick, most: 2*tick + time.Millisecond}, // the next round has it
		{hz: 20, outage: 3 * tick, most: 6*tick + time.Millisecond},
		{hz: 60, outage: 100 * time.Millisecond, most: 100*time.Millisecond + roundTrip + 4*tick},
	} {
		t.Run(fmt.Sprint(c.hz, "Hz for ", c.outage), func(t *testing.T) {
			play(t, func(r *rig) {
				r.start(plaza(c.hz), lockstep.Options{})
				ada := r.join("ada", netsimQuality(60, 0))
				var longest time.Duration
				for range 8 {
					time.Sleep(11*time.Second + 13*time.Millisecond)
					ada.link.Set(netsimQuality(60, 100))
					time.AfterFunc(c.outage, func() { ada.link.Set(netsimQuality(60, 0)) })
					longest = max(longest, ada.longestWait(time.Second))
				}
				atMost(r.T, "wait for a tick", longest, c.most)
			})
		})
	}
}

func TestInACrowdAQuickGameGetsHalfThePacketsForATickOfDelay(t *testing.T) {
	if !*full {
		t.Skip("pass -full")
	}
	for _, c := range []struct {
		hz                  int
		tickTime, mostAdded time.Duration
		mostShare           float64
	}{
		{hz: 60, tickTime: 6 * time.Millisecond, mostAdded: tick, mostShare: 0.7},
		{hz: 20, mostShare: 1},
	} {
		t.Run(fmt.Sprint(c.hz, "Hz, ticks of ", c.tickTime), func(t *testing.T) {
			play(t, func(r *rig) {
				game := costing(c.tickTime)
				game.Hz = c.hz
				host := r.start(game, lockstep.Options{Wait: 128})
				peers := r.crowdWith(game, 128, netsimQuality(100, 0))
				measure := func() (packets float64, delay time.Duration) {
					time.Sleep(3 * time.Second) // until the buffer has forgotten the joins
					before := len(all[event.Applied](peers[0]))
					_, down := peers[0].packetsASecond(func() { time.Sleep(time.Second) })
					for range 150 { // often enough to fall everywhere among the ticks
						peers[0].say("")
						time.Sleep(6700 * time.Microsecond)
					}
					time.Sleep(300 * time.Millisecond)
					return down, percentile(all[event.Applied](peers[0])[before:], 50)
				}
				packetsBefore, delayBefore := measure()
				r.crowdWith(game, 1, nearby)
				packets, delay := measure()
				atMost(r.T, "share of the packets", packets/packetsBefore, c.mostShare)
				atMost(r.T, "delay without a crowd", delayBefore, 100*time.Millisecond+c.tickTime*2+time.Second/time.Duration(c.hz))
				atMost(r.T, "added delay", delay-delayBefore, c.mostAdded+2*time.Millisecond)
				must(r, host.Close())
			})
		})
	}
}
