package lockstep

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/diff"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// inquiry turns the two worlds of a desync into its report, away from the tick.
type inquiry struct {
	replication.Case
	game   world.Game
	limits world.Limits
	dir    string
	// hosting means that the peer's world is a stranger's.
	hosting bool
}

func (q *inquiry) report(dump bool) event.Desync {
	e := event.Desync{Tick: q.Tick, Name: q.Name, Note: q.Note, Difference: event.Difference{Tables: q.Tables, Diffs: []event.Diff{}}}
	if len(q.Host) == 0 || len(q.Peer) == 0 {
		return e
	}
	found, err := event.Difference{}, errors.New("the peer's schema differs, so only that peer can compare the rows")
	if !q.hosting || world.SameSchema(q.Host, q.Peer) {
		found, err = diff.Snapshots(context.Background(), q.Host, q.Peer, q.limits)
	}
	if found.Tables != nil {
		e.Difference = found
	}
	if err == nil && dump {
		e.File, err = q.dump()
	}
	if err != nil {
		e.Note = strings.TrimPrefix(e.Note+"; "+err.Error(), "; ")
	}
	return e
}

func (q *inquiry) dump() (path string, err error) {
	state, err := proto.DecodeState(q.State)
	if err != nil {
		return "", err
	}
	checkpoint := record.Checkpoint{Game: q.game, Tick: state.Tick, State: q.State, World: q.Host}
	name := fmt.Sprintf("desync-%d-%s.tick", q.Tick, strings.ToLower(rand.Text()[:6]))
	for _, dir := range []string{cmp.Or(q.dir, os.TempDir()), os.TempDir()} {
		if path, err = filepath.Abs(filepath.Join(dir, name)); err == nil {
			err = record.Save(path, checkpoint, &record.Desync{Tick: q.Tick, Peer: q.Name, Note: q.Note, World: q.Peer})
		}
		if err == nil {
			return path, nil
		}
	}
	return "", err
}
