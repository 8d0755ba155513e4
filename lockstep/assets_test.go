package lockstep_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/world"
)

// pictures gives each image's name a seed. An image takes 262 kB, and so over a second on a narrow link.
type pictures map[string]byte

const pictureSide = 256

var narrow = netsim.Quality{RoundTrip: 50 * time.Millisecond, BytesPerSecond: 200e3}

// in adds the images to a source. The game has not read them yet.
func (p pictures) in(source string) world.Game {
	files, directives := fstest.MapFS{}, ""
	for _, name := range slices.Sorted(maps.Keys(p)) {
		directives += fmt.Sprintf("-- @image %s %[1]s.png\n", name)
		files[name+".png"] = &fstest.MapFile{Data: testkit.NoisePNG(p[name], pictureSide)}
	}
	game := parse(directives + source)
	game.Files = files
	return game
}

func (p pictures) game() world.Game { return p.in(tallySource) }

func (p pictures) areIn(t *testing.T, game world.Game) {
	t.Helper()
	testkit.Equal(t, "the number of assets", len(game.Assets), len(p))
	for _, a := range game.Assets {
		whole := a.Content != nil && slices.Equal(a.Content.Bytes(), testkit.NoisePNG(p[a.Name], pictureSide))
		testkit.Equal(t, a.Name+" is the expected picture", whole, true)
	}
}

// downloads lists the number of images in each download that was seen to its end.
func (p *peer) downloads() string {
	var counts []int64
	for _, e := range all[event.Loading](p) {
		if e.Assets && e.Bytes == e.Total {
			counts = append(counts, e.Total/(4*pictureSide*pictureSide))
		}
	}
	return fmt.Sprint(counts)
}

// restartUnseenBy keeps the host's goodbye from a peer on a narrow link, as a kill would.
func (r *rig) restartUnseenBy(p *peer, opts lockstep.Options) *peer {
	p.link.Set(cut)
	must(r, r.host.Close())
	p.link.Set(narrow)
	return r.start(world.Game{}, opts)
}

func TestAJoinerDownloadsOnlyTheAssetsThatItLacks(t *testing.T) {
	play(t, func(r *rig) {
		art := pictures{"ship": 1, "rock": 2, "twin": 2, "moon": 3}
		r.start(art.game(), lockstep.Options{})
		cache := filepath.Join(r.dir, "cache")
		downloads := func(opts lockstep.Options) string {
			p := r.joinWith(world.Game{}, narrow, opts)
			art.areIn(r.T, p.Game())
			return p.downloads()
		}
		testkit.Equal(r, "with nothing", downloads(lockstep.Options{CacheDir: cache}), "[3]")
		testkit.Equal(r, "with the cache", downloads(lockstep.Options{CacheDir: cache}), "[]")

		cached, err := filepath.Glob(filepath.Join(cache, "*"))
		must(r, err)
		must(r, os.WriteFile(cached[0], testkit.NoisePNG(9, pictureSide), 0o600))
		testkit.Equal(r, "with a damaged cache", downloads(lockstep.Options{CacheDir: cache}), "[1]")
		testkit.Equal(r, "with the mended cache", downloads(lockstep.Options{CacheDir: cache}), "[]")

		otherShip := pictures{"ship": 7, "rock": 2, "twin": 2, "moon": 3}.game()
		testkit.Equal(r, "with a built-in game", downloads(lockstep.Options{Games: []world.Game{otherShip}}), "[1]")
	})
}

func TestAGameThatWasNamedKeepsItsOwnPicturesUntilAReload(t *testing.T) {
	play(t, func(r *rig) {
		opts := lockstep.Options{State: filepath.Join(r.dir, "kept")}
		host := r.start(pictures{"ship": 1, "rock": 2}.game(), opts)
		ada := r.joinWith(pictures{"ship": 7}.game(), narrow, lockstep.Options{})
		pictures{"ship": 7, "rock": 2}.areIn(r.T, ada.Game())

		redrawn := pictures{"ship": 1, "rock": 2}.in(tallySource + "-- a remark\n")
		must(r, host.Reload(background, redrawn))
		next[event.Reloaded](ada)
		testkit.Equal(r, "her source is the host's", ada.Game().Source == redrawn.Source, true)
		host = r.restartUnseenBy(ada, opts) // which brings her a snapshot
		next[event.Resynced](ada)
		pictures{"ship": 7, "rock": 2}.areIn(r.T, ada.Game())

		must(r, host.Reload(background, pictures{"ship": 3}.game()))
		r.agree(ada)
		pictures{"ship": 3}.areIn(r.T, ada.Game())
	})
}

func TestAGoGamesAssetsStayInItsProgram(t *testing.T) {
	play(t, func(r *rig) {
		inGo := func(art pictures) world.Game {
			game := art.game()
			game.Init = func(*world.Ctx) error { return nil }
			return game
		}
		r.start(inGo(pictures{"ship": 1}), lockstep.Options{})
		ada := r.joinWith(world.Game{}, narrow, lockstep.Options{Games: []world.Game{inGo(pictures{"ship": 2})}})
		pictures{"ship": 2}.areIn(r.T, ada.Game())
	})
}

func TestACacheThatCannotBeWrittenCostsOneNotice(t *testing.T) {
	play(t, func(r *rig) {
		art := pictures{"ship": 1, "rock": 2}
		r.start(art.game(), lockstep.Options{})
		file := filepath.Join(r.dir, "file")
		must(r, os.WriteFile(file, nil, 0o600))
		ada := r.joinWith(world.Game{}, nearby, lockstep.Options{CacheDir: filepath.Join(file, "cache")})
		next[event.Ready](ada)
		art.areIn(r.T, ada.Game())
		notices := all[event.Notice](ada)
		testkit.Equal(r, "notices", len(notices), 1)
		testkit.Has(r, notices[0].Message, "cannot be cached", file)
	})
}

func TestALongDownloadOutlivesItsLinkAndHoldsUpNobody(t *testing.T) {
	play(t, func(r *rig) {
		art := pictures{}
		for seed := range byte(16) {
			art[fmt.Sprint("tile", seed)] = seed
		}
		host := r.start(art.game(), lockstep.Options{})
		bob := r.join("bob", nearby)

		opts := lockstep.Options{Name: "ada"}
		slow := netsim.Quality{RoundTrip: 50 * time.Millisecond, BytesPerSecond: 50e3}
		way := r.net.Client(slow)
		ada := r.newPeer(&opts, way.Conn)
		joined := make(chan error)
		go func() {
			var err error
			ada.Session, err = lockstep.Join(background, world.Game{}, host.Invite(), opts)
			joined <- err
		}()
		atLeast(r.T, "the speed meanwhile", r.speedOver(45*time.Second), 0.99)
		bob.say("still here")
		next[event.Applied](bob)
		testkit.Equal(r, "she is ready too soon", len(all[event.Ready](ada)), 0)
		way.Set(cut)
		time.Sleep(6 * time.Second)
		way.Set(slow)
		must(r, <-joined)
		defer ada.Close()

		next[event.Ready](ada)
		art.areIn(r.T, ada.Game())
		progress := all[event.Loading](ada)
		atLeast(r.T, "reports of progress", len(progress), 100)
		atMost(r.T, "the share that the second link had to bring", float64(progress[len(progress)-1].Total)/float64(progress[0].Total), 0.7)
		r.agree(ada, bob)
		testkit.Equal(r, "leaves", len(all[event.Left](host)), 0)
	})
}

func TestAfterALongDownloadASnapshotTakesThePlaceOfALongReplay(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(pictures{"ship": 1, "rock": 2, "moon": 3, "star": 4}.game(), lockstep.Options{})
		heavy := tally()
		heavy.Bots = []world.Bot{world.BotGo(func(*world.View) ([]world.Input, error) {
			time.Sleep(12 * time.Millisecond)
			return nil, nil
		})}
		ada := r.joinWith(heavy, netsim.Quality{RoundTrip: 50 * time.Millisecond, BytesPerSecond: 50e3}, lockstep.Options{Bot: true})
		caughtUp := ada.until("caught up", func(s event.Status) bool { return host.Status().Tick-s.Tick < 30 })
		atMost(r.T, "the time to catch up", caughtUp, 5*time.Second)
	})
}

func TestAReloadOfAssetsReachesEveryPeerAndItsRecording(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(pictures{"ship": 1}.game(), lockstep.Options{})
		night := filepath.Join(r.dir, "night.tick")
		ada := r.joinWith(world.Game{}, narrow, lockstep.Options{Record: night})
		otherRules := strings.Replace(tallySource, "rand(id)", "2 * rand(id)", 1)
		for _, edit := range []struct {
			what   string
			art    pictures
			source string
		}{
			{"changed", pictures{"ship": 2}, tallySource},
			{"added", pictures{"ship": 2, "rock": 3}, tallySource},
			{"redrawn", pictures{"ship": 2, "rock": 3}, tallySource + "-- a remark\n"},
			{"renamed", pictures{"ship": 2, "moon": 3}, tallySource},
			{"removed", pictures{"moon": 3}, tallySource},
			{"upgraded", pictures{"moon": 3, "ship": 4}, otherRules},
		} {
			must(r, host.Reload(background, edit.art.in(edit.source)))
			ada.say(edit.what)
			testkit.Equal(r, edit.what, next[event.Reloaded](ada), next[event.Reloaded](host))
			edit.art.areIn(r.T, host.Game())
			edit.art.areIn(r.T, ada.Game())
			time.Sleep(time.Second)
		}
		r.agree(ada)
		testkit.Equal(r, "downloads", ada.downloads(), "[1 1 1 1]")
		testkit.Equal(r, "inputs", ada.ask("SELECT group_concat(data) FROM said"), "changed,added,redrawn,renamed,removed,upgraded")
		testkit.Equal(r, "leaves", len(all[event.Left](host)), 0)

		must(r, ada.Close())
		resumed := r.start(world.Game{}, lockstep.Options{Resume: night})
		pictures{"moon": 3, "ship": 4}.areIn(r.T, resumed.Game())
	})
}

func TestAJoinerEndsWithTheAssetsOfAReloadThatOvertookItsDownload(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(pictures{"ship": 1, "rock": 2, "moon": 3}.game(), lockstep.Options{})
		later := pictures{"ship": 4, "rock": 2, "moon": 3}
		time.AfterFunc(time.Second, func() { _ = host.Reload(background, later.game()) })
		ada := r.joinWith(world.Game{}, narrow, lockstep.Options{})
		r.agree(ada)
		later.areIn(r.T, ada.Game())
		testkit.Equal(r, "downloads", ada.downloads(), "[3 1]")
	})
}

func TestAReloadOfAssetsKeepsEachPeersOwnState(t *testing.T) {
	play(t, func(r *rig) {
		const source = tallySource + "-- @local\nCREATE TABLE local.chosen(id);\n-- @ui choose\nINSERT INTO chosen VALUES (7);\n"
		host := r.start(pictures{"ship": 1}.in(source), lockstep.Options{})
		peers := []*peer{host, r.join("ada", nearby)}
		for _, p := range peers {
			must(r, p.Send(world.Input{Action: "choose"}))
		}
		must(r, host.Reload(background, pictures{"ship": 2}.in(source)))
		for _, p := range peers {
			next[event.Reloaded](p)
			testkit.Equal(r, "chosen", p.ask("SELECT id FROM chosen"), "7")
		}
	})
}

func TestAHostThatComesBackInMidDownloadFinishesIt(t *testing.T) {
	play(t, func(r *rig) {
		art, opts := pictures{"ship": 1, "rock": 2, "moon": 3}, lockstep.Options{State: filepath.Join(r.dir, "kept")}
		host := r.start(pictures{"ship": 1}.game(), opts)
		ada := r.joinWith(world.Game{}, narrow, lockstep.Options{})
		must(r, host.Reload(background, art.game()))
		next[event.Loading](ada)
		r.restartUnseenBy(ada, opts)
		r.agree(ada)
		art.areIn(r.T, ada.Game())
	})
}

func TestManyReloadsOfAPausedGameEndWithTheLast(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{})
		ada := r.joinWith(world.Game{}, narrow, lockstep.Options{})
		r.agree(ada)
		for _, last := range []pictures{{"ship": 1, "twin": 1}, {}} {
			for seed := range byte(12) {
				must(r, host.Reload(background, pictures{"ship": seed + 10, "rock": seed + 30}.game()))
				time.Sleep(time.Duration(seed) * 70 * time.Millisecond)
			}
			must(r, host.Reload(background, last.game()))
			ada.until("reloaded", func(event.Status) bool { return ada.Game().Source == host.Game().Source })
			last.areIn(r.T, ada.Game())
		}
		testkit.Equal(r, "leaves", len(all[event.Left](host)), 0)
	})
}
