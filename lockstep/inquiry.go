package lockstep

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/diff"
	"github.com/tickbase/tickbase/lockstep/internal/filename"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/world"
)

// inquiry turns the two worlds of a desync into its report, away from the tick.
type inquiry struct {
	replication.Desync
	limits world.Limits
	dir    string
}

func (q *inquiry) report(dump bool) event.Desync {
	e := event.Desync{Tick: q.Tick, Name: q.Name, Note: q.Note, Difference: event.Difference{Tables: q.Tables, Diffs: []event.Diff{}}}
	if q.Host.Snapshot == nil || q.Peer == nil {
		return e
	}
	found, err := q.compare()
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

func (q *inquiry) compare() (event.Difference, error) {
	// Reading a stranger's world would run the SQL of its schema, unless that is our own.
	if q.PeerIsRemote && !q.Host.Snapshot.SameSchema(q.Peer) {
		return event.Difference{}, errors.New("the peer's schema differs, so only that peer can compare the rows")
	}
	return diff.Snapshots(context.Background(), q.Host.Snapshot, q.Peer, q.limits)
}

// dump falls back on the temporary folder, so that a folder which cannot be written loses no evidence.
func (q *inquiry) dump() (path string, err error) {
	name := fmt.Sprintf("desync-%d-%s.tick", q.Tick, strings.ToLower(rand.Text()[:6]))
	for _, dir := range []string{cmp.Or(q.dir, os.TempDir()), os.TempDir()} {
		path, err = filename.Abs(filename.Join(dir, name))
		if err == nil {
			err = record.Save(path, q.Host, &record.Desync{Tick: q.Tick, Peer: q.Name, Note: q.Note, World: q.Peer})
		}
		if err == nil {
			return path, nil
		}
	}
	return "", err
}
