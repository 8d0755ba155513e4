package replica_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

var game = world.Game{
	Name:  "g",
	Setup: "CREATE TABLE said(data CHECK (data != 'bad'))",
	Systems: []world.System{
		world.On("say", "INSERT INTO said VALUES (:data)"),
		world.On("spin", "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"),
	},
}

// waitingFor is a replica whose next tick has one player's join and input.
func waitingFor(t *testing.T, in proto.Input) *replica.Replica {
	w, err := world.New(t.Context(), game, world.Options{Limits: world.Limits{TickSteps: 1e5}})
	testkit.Must(t, err)
	r := replica.New(w)
	t.Cleanup(r.Close)
	for _, entry := range []proto.Entry{&proto.Join{Player: 1, Name: "ada", Run: 1}, &proto.Act{Player: 1, Input: in}} {
		testkit.Must(t, r.Apply(t.Context(), entry, replica.Verify))
	}
	return r
}

func say(data string) proto.Input { return proto.Input{Action: "say", Data: data} }

func progress(r *replica.Replica) string {
	return fmt.Sprintf("entry %d, tick %d, %d waiting, in step %v", r.State.Index, r.World.Tick(), len(r.State.Waiting), r.InStep())
}

func TestATickThatTheHostDecidesVerifiesOnlyOnTheSameWorld(t *testing.T) {
	host, twin, other := waitingFor(t, say("a")), waitingFor(t, say("a")), waitingFor(t, say("b"))
	tick := &proto.Tick{}
	testkit.Must(t, host.Apply(t.Context(), tick, replica.Decide))
	testkit.Equal(t, "the logged hash", tick.Hash, host.World.Hash())
	testkit.Must(t, twin.Apply(t.Context(), tick, replica.Verify))
	testkit.Equal(t, "the twin", progress(twin), "entry 3, tick 1, 0 waiting, in step true")

	err := other.Apply(t.Context(), tick, replica.Verify)
	mismatch, _ := errors.AsType[*replica.Mismatch](err)
	testkit.Equal(t, "a desync", errors.Is(err, replica.ErrDesync), true)
	testkit.Equal(t, "the mismatch", *mismatch, replica.Mismatch{Tick: 1})
	testkit.Equal(t, "the other", progress(other), "entry 3, tick 1, 0 waiting, in step false")
	testkit.Equal(t, "the entry's hash", tick.Hash, host.World.Hash())
}

func TestAFailedTickChangesNothingAndIsADesyncOnlyIfTheHostRanIt(t *testing.T) {
	for name, c := range map[string]struct {
		input     proto.Input
		authority replica.Authority
		desync    bool
	}{
		"on the host":          {say("bad"), replica.Decide, false},
		"on a client":          {say("bad"), replica.Verify, true},
		"a client's own limit": {proto.Input{Action: "spin"}, replica.Verify, false},
	} {
		r := waitingFor(t, c.input)
		err := r.Apply(t.Context(), &proto.Tick{}, c.authority)
		testkit.ErrorHas(t, err, "tick 1")
		testkit.Equal(t, name+", a desync", errors.Is(err, replica.ErrDesync), c.desync)
		testkit.Equal(t, name, progress(r), "entry 2, tick 0, 2 waiting, in step true")
	}
}

func TestACheckpointSharesNothingWithItsReplicas(t *testing.T) {
	r := waitingFor(t, say("a"))
	testkit.Must(t, r.Apply(t.Context(), &proto.Refuse{Player: 1, Count: 1}, replica.Verify))
	checkpoint := r.Checkpoint()
	before := fmt.Sprint(checkpoint.State)
	restored, err := checkpoint.Restore(t.Context(), world.Limits{})
	testkit.Must(t, err)
	defer restored.Close()
	for _, goesOn := range []*replica.Replica{r, restored} {
		for _, entry := range []proto.Entry{&proto.Refuse{Player: 1, Count: 1}, &proto.Tick{}} {
			testkit.Must(t, goesOn.Apply(t.Context(), entry, replica.Decide))
		}
	}
	testkit.Equal(t, "hash", restored.World.Hash(), r.World.Hash())
	testkit.Equal(t, "the checkpoint's state", fmt.Sprint(checkpoint.State), before)

	checkpoint.State.Hash++
	_, err = checkpoint.Restore(t.Context(), world.Limits{})
	testkit.Equal(t, "another hash is refused", errors.Is(err, replica.ErrOtherWorld), true)
}
