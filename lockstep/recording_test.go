package lockstep_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/check"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
)

func TestFrequentSavesChangeNoHashAndEachRecordingVerifiesAlone(t *testing.T) {
	play(t, func(r *rig) {
		file := func(name string) string { return filepath.Join(r.dir, name) }
		host := r.start(tally(), lockstep.Options{Record: file("host"), Speed: 16})
		time.Sleep(time.Second)
		late := r.joinWith(world.Game{}, nearby, lockstep.Options{Record: file("late")})
		for i := range 20 {
			late.say("x")
			_, err := []*peer{host, late}[i%2].Save(background, file(fmt.Sprint(i)))
			must(r, err)
			time.Sleep(100 * time.Millisecond)
		}
		_, err := host.Save(background, file("0"))
		testkit.Equal(r, "an existing file is kept", errors.Is(err, fs.ErrExist), true)
		check.Replay(r.T, tally(), file("host")) // while it is being written
		r.agree(late)
		testkit.Equal(r, "desyncs", len(all[event.Desync](late)), 0)
		must(r, errors.Join(host.Close(), late.Wait(background)))
		for _, name := range []string{"host", "host", "late", "19"} {
			check.Replay(r.T, tally(), file(name))
		}
	})
}

func TestPlayersReturnByThemselvesToAResumedSession(t *testing.T) {
	play(t, func(r *rig) {
		file := func(name string) string { return filepath.Join(r.dir, name) }
		first := r.start(tally(), lockstep.Options{KeyFile: file("key"), Seed: 9})
		ada := r.join("ada", nearby)
		bob := r.joinWith(world.Game{}, nearby, lockstep.Options{Record: file("bob")})
		ada.say("before")
		next[event.Applied](ada)
		saved := r.agree(ada, bob)
		ada.say("waiting")
		time.Sleep(time.Second)
		_, err := bob.Save(background, file("save"))
		must(r, errors.Join(err, first.Resume()))
		ada.say("lost")
		time.Sleep(time.Second)

		for _, p := range []*peer{ada, bob} { // the host dies without a word
			p.link.Set(cut)
		}
		must(r, first.Close())
		ada.say("unsent")
		host := r.start(world.Game{}, lockstep.Options{KeyFile: file("key"), Resume: file("save"), Record: file("resumed")})
		testkit.Equal(r, "invite", host.Invite(), first.Invite())
		for _, p := range []*peer{ada, bob} {
			p.link.Set(nearby)
			testkit.Equal(r, "resynced", next[event.Resynced](p), event.Resynced{Tick: saved.Tick, Hash: saved.Hash})
		}
		testkit.Has(r, fmt.Sprint(all[event.Notice](ada)), "with 2 of your inputs")
		testkit.Has(r, next[event.Rejected](ada).Message, "resumed")
		ada.say("after")
		must(r, ada.Step(5))
		host.until("stepped", func(s event.Status) bool { return s.Tick == saved.Tick+5 })
		r.agree(ada, bob)
		said := bob.ask("SELECT group_concat(player || data), (SELECT sum(connected) FROM player) FROM said")
		testkit.Equal(r, "said", said, "1before,1waiting,1after 2")
		must(r, errors.Join(host.Close(), bob.Wait(background)))
		check.Replay(r.T, tally(), file("resumed"))
		check.Replay(r.T, tally(), file("bob"))
	})
}

func TestThePointerIsSharedAtOnceAfterAHostResumesFromAnEarlierTick(t *testing.T) {
	play(t, func(r *rig) {
		key, save := filepath.Join(r.dir, "key"), filepath.Join(r.dir, "save")
		first := r.start(tally(), lockstep.Options{KeyFile: key})
		ada := r.join("ada", nearby)
		_, err := first.Save(background, save)
		must(r, err)
		time.Sleep(5 * time.Second)
		ada.Point(1, 1)
		time.Sleep(time.Second)
		ada.link.Set(cut)
		must(r, first.Close())

		host := r.start(tally(), lockstep.Options{KeyFile: key, Resume: save})
		ada.link.Set(nearby)
		next[event.Resynced](ada)
		ada.Point(2, 3)
		must(r, host.Resume())
		time.Sleep(time.Second)
		testkit.Equal(r, "the pointer", host.ask("SELECT x, y FROM pointer"), "2 3")
	})
}

func TestASaveDuringARepairIsRefusedAndOneAfterItIsTheHosts(t *testing.T) {
	play(t, func(r *rig) {
		path := filepath.Join(r.dir, "save")
		r.start(tally(), lockstep.Options{})
		ada := r.join("ada", faraway)
		must(r, ada.Corrupt(background, "UPDATE dot SET n = 7"))
		ada.until("repairing", func(s event.Status) bool { return s.Phase == event.Repairing })
		_, err := ada.Save(background, path)
		errorHas(r, err, "cannot save", "not the host's")
		next[event.Resynced](ada)
		_, err = ada.Save(background, path)
		must(r, err)
		must(r, r.host.Close())
		testkit.Equal(r, "the saved world", r.start(tally(), lockstep.Options{Resume: path}).ask("SELECT sum(n) FROM dot"), "0")
	})
}

func TestASaveAfterTheSessionHasEndedHasItsLastWorld(t *testing.T) {
	play(t, func(r *rig) {
		path := filepath.Join(r.dir, "save")
		r.start(tally(), lockstep.Options{})
		ada, bob := r.join("ada", nearby), r.join("bob", nearby)
		must(r, bob.Close())
		_, err := bob.Save(background, path)
		testkit.Equal(r, "after leaving", err, lockstep.ErrEnded)

		time.Sleep(time.Second)
		ada.link.Set(cut)
		testkit.Equal(r, "the host is lost", errors.Is(ada.Wait(background), lockstep.ErrHostLost), true)
		_ = ada.Close() // as a window does
		_, err = ada.Save(background, path)
		must(r, errors.Join(err, r.host.Close()))
		ended, ready := next[event.Ended](ada), next[event.Ready](r.start(tally(), lockstep.Options{Resume: path}))
		testkit.Equal(r, "the saved world", event.Ended{Tick: ready.Tick, Hash: ready.Hash}, ended)
	})
}

// copyOf is what a kill would leave of a live recording or folder.
func (r *rig) copyOf(dir string) string {
	synctest.Wait()
	copied := r.TempDir()
	must(r, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

func TestAResumeAfterSlowTicksIsShortAndShowsProgress(t *testing.T) {
	play(t, func(r *rig) {
		game := costing(50 * time.Millisecond)
		first := r.start(game, lockstep.Options{Record: filepath.Join(r.dir, "night")})
		first.until("far on", func(s event.Status) bool { return s.Tick >= 590 })
		killed := r.copyOf(r.dir)
		must(r, first.Close())

		began := time.Now()
		host := r.start(game, lockstep.Options{Resume: filepath.Join(killed, "night")})
		atMost(r.T, "the resume", time.Since(began), 4*time.Second)
		ready := next[event.Ready](host)
		atLeast(r.T, "its tick", ready.Tick, 580)
		progress := all[event.Resuming](host)
		atLeast(r.T, "reports of progress", len(progress), 2)
		testkit.Equal(r, "they lead to the end", progress[0].Tick < progress[1].Tick && progress[1].Last == ready.Tick, true)
	})
}
