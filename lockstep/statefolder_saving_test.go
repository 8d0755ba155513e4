//go:build unix

package lockstep_test

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
)

func (r *rig) filesIn(dir, pattern string) []string {
	synctest.Wait()
	paths, err := filepath.Glob(filepath.Join(dir, pattern))
	must(r, err)
	return paths
}

// readNewest holds a reader's lock on a state folder's live recording until the test ends.
func (r *rig) readNewest(dir string) {
	db, err := sql.Open("sqlite3", slices.Max(r.filesIn(dir, "state-*.tick")))
	must(r, err)
	reading, err := db.Query("SELECT * FROM game")
	must(r, err)
	r.Cleanup(func() { must(r, errors.Join(reading.Close(), db.Close())) })
	testkit.Equal(r, "the reader has its lock", reading.Next(), true)
}

// keptTick is where a host goes on from a folder.
func (r *rig) keptTick(dir string) int64 {
	host, err := lockstep.Host(background, tally(), lockstep.Options{State: dir, Spectate: true})
	must(r, err)
	defer host.Close()
	return host.Status().Tick
}

func TestAReaderOfTheLiveRecordingCostsAKillNoMoreThanASecond(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{State: r.dir})
		for range 4 {
			r.readNewest(r.dir)
			time.Sleep(1100 * time.Millisecond)
			reached := host.Status().Tick
			atLeast(r.T, "the tick after a kill", r.keptTick(r.copyOf(r.dir)), reached-int64(host.Game().Hz))
		}
		testkit.Equal(r, "recordings", len(r.filesIn(r.dir, "state-*")), 3)
		testkit.Equal(r, "errors", fmt.Sprint(all[event.Error](host)), "[]")
	})
}

func TestAReaderOfTheLiveRecordingNeitherHoldsUpTheEndNorLosesIt(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{State: r.dir})
		r.readNewest(r.dir)
		time.Sleep(200 * time.Millisecond)
		began := time.Now()
		must(r, host.Close())
		atMost(r.T, "the wait", time.Since(began), time.Second)
		testkit.Equal(r, "the tick to go on from", r.keptTick(r.dir), next[event.Ended](host).Tick)
	})
}

// startAndLoseFolder returns once the host has said that it cannot save. The folder is then at dir + ".away".
func (r *rig) startAndLoseFolder(dir string) *peer {
	host := r.start(tally(), lockstep.Options{State: dir})
	must(r, os.Rename(dir, dir+".away"))
	next[event.Error](host)
	time.Sleep(2 * time.Second)
	return host
}

func TestAPausedSessionTriesToSaveAgain(t *testing.T) {
	play(t, func(r *rig) {
		dir := filepath.Join(r.dir, "state")
		host := r.startAndLoseFolder(dir)
		must(r, errors.Join(host.Pause(), os.Rename(dir+".away", dir)))
		time.Sleep(time.Minute)
		testkit.Has(r, fmt.Sprint(all[event.Notice](host)), "being saved again")
		testkit.Equal(r, "the tick after a kill", r.keptTick(r.copyOf(dir)), host.Status().Tick)
	})
}

func TestALastSaveThatFailsIsTheSessionsError(t *testing.T) {
	play(t, func(r *rig) {
		dir := filepath.Join(r.dir, "state")
		errorHas(r, r.startAndLoseFolder(dir).Close(), "the end of the session is not saved", dir)
	})
}

func TestALastSaveThatFailsIsTriedInANewFile(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{State: r.dir})
		must(r, os.Remove(filepath.Join(r.dir, "state-000001.tick")))
		time.Sleep(200 * time.Millisecond)
		must(r, host.Close())
		testkit.Equal(r, "the tick to go on from", r.keptTick(r.dir), next[event.Ended](host).Tick)
	})
}

func TestAStateFolderOrRecordingThatIsDeletedDuringPlayIsNamedAsTheCause(t *testing.T) {
	play(t, func(r *rig) {
		dir := filepath.Join(r.dir, "state")
		host := r.start(tally(), lockstep.Options{State: dir, Record: filepath.Join(r.dir, "night.tick")})
		must(r, os.RemoveAll(dir))
		testkit.Has(r, next[event.Error](host).Message, "state folder "+dir+" has been deleted or moved")
		must(r, os.Remove(filepath.Join(r.dir, "night.tick")))
		testkit.Has(r, next[event.Error](host).Message, "night.tick: it has been deleted or moved")
	})
}

func TestPlayThatDoesNotReproduceIsSetAsideAndOutlivesLaterStarts(t *testing.T) {
	play(t, func(r *rig) {
		starts := 0
		game := tally()
		game.Systems = append(game.Systems, world.Go("change", func(c *world.Ctx) error { return c.Exec("UPDATE dot SET n = ?", starts) }))
		dir := r.TempDir()
		for ; starts < 6; starts++ {
			host := r.start(game, lockstep.Options{State: dir})
			if starts > 0 {
				aside := filepath.Join(dir, fmt.Sprintf("lost-%06d.tick", starts))
				testkit.Has(r, next[event.Error](host).Message, "is lost", aside)
				testkit.Equal(r, "files of that name", len(r.filesIn(aside, "")), 1)
			}
			time.Sleep(time.Second)
			dir = r.copyOf(dir)
			must(r, host.Close())
		}
		for range 5 {
			must(r, r.start(game, lockstep.Options{State: dir}).Close())
		}
		lost := r.filesIn(dir, "lost-*")
		testkit.Equal(r, "files set aside", len(lost), 3)
		testkit.Has(r, lost[0], "lost-000004.tick")
	})
}

func TestAKeyThatIsMissingFromAStateFolderOrEmptiedIsExplained(t *testing.T) {
	play(t, func(r *rig) {
		opts, key := lockstep.Options{State: r.dir}, filepath.Join(r.dir, "host.key")
		must(r, r.start(tally(), opts).Close())
		testkit.Equal(r, "notices of a first start", len(all[event.Notice](r.host)), 0)
		must(r, os.Remove(key))
		must(r, r.start(tally(), opts).Close())
		testkit.Has(r, fmt.Sprint(all[event.Notice](r.host)), key, "earlier invites no longer work")

		must(r, os.Truncate(key, 0))
		_, err := lockstep.Host(background, tally(), opts)
		errorHas(r, err, key, "put back a copy, or delete it")
	})
}
