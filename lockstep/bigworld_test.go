package lockstep_test

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// heavy has a page for each row, of which only a little is random, so that it is big in memory and quick to send.
// Each of its five ticks a second changes that many rows.
func heavy(megabytes, changed int) world.Game {
	return parse(fmt.Sprintf(`-- @hz 5
		-- @setup
		CREATE TABLE ballast(id INTEGER PRIMARY KEY, n, noise, padding);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT %[1]d)
		INSERT INTO ballast SELECT i, 0, randomblob(32), zeroblob(3900) FROM n;
		-- @system touch
		UPDATE ballast SET n = n + 1 FROM time WHERE id - 1 BETWEEN tick * %[2]d %% %[1]d AND tick * %[2]d %% %[1]d + %[2]d - 1`,
		megabytes*256, changed))
}

// playAlone is play for a test that measures the memory of the whole process.
func playAlone(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, net: netsim.New(1), dir: t.TempDir()}
		t.Cleanup(r.net.Close)
		test(r)
	})
}

// pagesHeld is the Go memory in live objects of a page's size, which is what snapshots and history are made of.
func pagesHeld() int {
	const pageBytes = 4096
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	for _, class := range stats.BySize {
		if class.Size == pageBytes {
			return int(class.Mallocs-class.Frees) * pageBytes
		}
	}
	return 0
}

func TestSixteenJoinersOnDifferentTicksCostTheHostLittleMoreThanOne(t *testing.T) {
	playAlone(t, func(r *rig) {
		const size = 8 << 20
		before := pagesHeld()
		host := r.start(heavy(size>>20, 1), lockstep.Options{})
		var joiners []*rawClient
		for range 16 {
			c := r.dial() // it never reports that it has the world
			c.send(c.hello, &proto.Accept{})
			next[event.Joined](host)
			joiners = append(joiners, c)
			time.Sleep(250 * time.Millisecond)
		}
		held := pagesHeld() - before
		atLeast(r.T, "bytes held", held, size)
		atMost(r.T, "bytes held", held, size*5/4)
		for _, c := range joiners {
			c.send(&proto.Goodbye{})
			next[event.Left](host)
		}
		time.Sleep(5 * time.Second)
		atMost(r.T, "bytes held once they have gone", pagesHeld()-before, size/4)
	})
}

func TestJoinersOfABusyWorldShareARecentSnapshotAndCatchUp(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(heavy(10, 1280), lockstep.Options{})
		slow := netsim.Quality{RoundTrip: 20 * time.Millisecond, BytesPerSecond: 50_000}
		var joining sync.WaitGroup
		peers := make([]*peer, 4)
		for i := range peers {
			joining.Go(func() { peers[i] = r.joinWith(host.Game(), slow, lockstep.Options{}) })
			time.Sleep(450 * time.Millisecond)
		}
		must(r, host.Pause())
		joining.Wait()
		ticks := map[int64]bool{}
		for _, p := range peers {
			ticks[next[event.Ready](p).Tick] = true
		}
		testkit.Equal(r, "snapshots taken", len(ticks), 2)
		r.agree(peers...)
	})
}

func TestAClientWhoseLimitIsTooSmallSaysSoAndBlamesNobody(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(heavy(2, 1), lockstep.Options{})
		_, err := r.tryJoin(host.Game(), host.Invite(), nearby, lockstep.Options{Limits: world.Limits{WorldBytes: 256 << 10}})
		errorHas(r, err, "this peer cannot take the host's world")
		testkit.Equal(r, "is too large", errors.Is(err, world.ErrFull), true)
		testkit.Equal(r, "is a lost host", errors.Is(err, lockstep.ErrHostLost), false)
		testkit.Equal(r, "why it left", next[event.Left](host).Reason, "quit")
	})
}

func TestAClientWithinItsLeewayStillGetsADesyncsCells(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(heavy(2, 1), lockstep.Options{})
		ada := r.joinWith(host.Game(), nearby, lockstep.Options{Limits: world.Limits{WorldBytes: 1 << 20}})
		must(r, ada.Corrupt(background, "UPDATE ballast SET n = -1 WHERE id = 500"))
		d := next[event.Desync](ada)
		testkit.Equal(r, "report", fmt.Sprint(len(d.Diffs), d.Note), "1")
		r.agree(ada)
	})
}
