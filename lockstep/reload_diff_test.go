package lockstep_test

import (
	"errors"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/internal/checker"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/world"
)

// compare does what "check diff" does.
func (r *rig) compare(onePath, otherPath string) checker.Report {
	r.Helper()
	one, err := record.Open(onePath, world.Limits{})
	must(r, err)
	defer one.Close()
	other, err := record.Open(otherPath, world.Limits{})
	must(r, err)
	defer other.Close()
	report, err := checker.Diff(background, one, other, nil, world.Limits{})
	must(r, err)
	return report
}

func TestTheRecordingOfAPeerThatMissedAnUpgradeAgreesWithTheOthers(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{Record: r.path("host")})
		away := r.joinWith(world.Game{}, nearby, lockstep.Options{Record: r.path("away")})
		r.agree(away)
		away.link.Set(cut)
		must(r, errors.Join(host.Reload(background, faster()), host.Resume()))
		late := r.joinWith(world.Game{}, nearby, lockstep.Options{Record: r.path("late")})
		time.Sleep(6 * time.Second)
		must(r, host.Reload(background, faster("every 10", "every 5")))
		away.link.Set(nearby)
		r.agree(away, late)
		must(r, errors.Join(away.Close(), late.Close(), host.Close()))
		for _, other := range []string{"host", "late"} {
			testkit.Has(r, r.compare(r.path("away"), r.path(other)).Message, "agree on all")
		}
	})
}

func TestRecordingsPartAfterAnUpgradeThatOnlyOneSessionHad(t *testing.T) {
	play(t, func(r *rig) {
		for name, game := range map[string]world.Game{"plain": tally(), "upgraded": faster()} {
			host := r.start(tally(), lockstep.Options{Record: r.path(name), Paused: true})
			must(r, host.Reload(background, game))
			host.stepTo(3)
			must(r, host.Close())
		}
		testkit.Has(r, r.compare(r.path("plain"), r.path("upgraded")).Message, "part on tick 1")
	})
}

func TestRecordingsPartOnTheirLastTickThoughBothWereUpgradedAfterIt(t *testing.T) {
	play(t, func(r *rig) {
		for _, name := range []string{"one", "other"} {
			host := r.hostOn(r.net.Host(), tally(), lockstep.Options{Name: "ada", Record: r.path(name), Paused: true})
			host.stepTo(2)
			host.say(name)
			host.stepTo(3)
			must(r, errors.Join(host.Reload(background, faster()), host.Close()))
		}
		report := r.compare(r.path("one"), r.path("other"))
		testkit.Has(r, report.Message, "part on tick 3")
		testkit.Equal(r, "warnings", len(report.Warnings), 0)
	})
}

func TestARecordingThatEndsBeforeAnUpgradeAgreesOnItsLastTick(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{Record: r.path("host"), Paused: true})
		early := r.joinWith(world.Game{}, nearby, lockstep.Options{Record: r.path("early")})
		host.stepTo(3)
		r.agree(early)
		must(r, errors.Join(early.Close(), host.Reload(background, faster())))
		host.stepTo(5)
		must(r, host.Close())
		testkit.Has(r, r.compare(r.path("early"), r.path("host")).Message, "agree on all 4 ticks")
	})
}

func TestAnUpgradeDoesNotExcuseAnInputThatLeavesNoTrace(t *testing.T) {
	play(t, func(r *rig) {
		for _, name := range []string{"one", "other"} {
			host := r.hostOn(r.net.Host(), tally(), lockstep.Options{Name: "ada", Record: r.path(name), Paused: true})
			host.stepTo(2)
			must(r, host.Send(world.Input{Action: name}))
			host.stepTo(3)
			must(r, host.Reload(background, faster()))
			host.stepTo(5)
			must(r, host.Close())
		}
		testkit.Has(r, r.compare(r.path("one"), r.path("other")).Message, "part on tick 3")
	})
}

func TestTwoSavesThatDifferAreWarnedOfReloadsOnlyIfOneHadMore(t *testing.T) {
	play(t, func(r *rig) {
		for name, reloaded := range map[string]bool{"one": true, "other": true, "plain": false} {
			host := r.hostOn(r.net.Host(), tally(), lockstep.Options{Name: "ada", Paused: true})
			if reloaded {
				must(r, errors.Join(host.Reload(background, faster()), host.Reload(background, tally())))
			}
			host.say(name)
			host.stepTo(3)
			_, err := host.Save(background, r.path(name))
			must(r, errors.Join(err, host.Close()))
		}
		for other, warnings := range map[string]int{"other": 0, "plain": 1} {
			report := r.compare(r.path("one"), r.path(other))
			testkit.Has(r, report.Message, "part on tick 3")
			testkit.Equal(r, "warnings against "+other, len(report.Warnings), warnings)
		}
	})
}
