package replication

// A desync, from both sides. The client stops on the tick that differs and
// says so. The host sends its own world of that tick, which is both the evidence
// and the repair. The client answers with its world, the testimony, so that each
// side can compare the two without trusting the other's account.

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

var desyncedTooOften = fmt.Sprintf("%d desyncs within %v", maxDesyncs, desyncWindow)

// dispute is one side's account of a desync, while it is still being gathered.
type dispute struct {
	Desync
	since time.Time
	// worldTick is Tick, or the tick before if the client could not run Tick at all.
	worldTick int64
	ownTables world.TableHashes
	// last is set if the client leaves after this one.
	last bool

	// Only the host uses these. next is a later desync whose message overtook this one's testimony.
	evidenceSent bool
	next         *proto.Desync
}

func newDispute(name string, tick int64, failed bool, now time.Time) *dispute {
	d := &dispute{Desync: Desync{Tick: tick, Name: name}, since: now, worldTick: tick}
	if failed {
		d.worldTick--
		d.addNote("the tick failed on the peer, so the worlds are those of the tick before")
	}
	return d
}

// describeHost notes what a dump needs besides the host's snapshot.
func (d *dispute) describeHost(r *replica.Replica, hash uint64) {
	d.Host.Game = r.World.Game()
	d.Host.State = replica.CloneState(proto.State{Tick: d.worldTick, Hash: hash, Clock: proto.Clock{Speed: 1}, Seats: r.State.Seats})
}

func (d *dispute) compareTables(theirs []proto.TableHash) {
	if len(theirs) == 0 || d.ownTables == nil {
		return
	}
	tables := world.TableHashes{}
	for _, t := range theirs {
		tables[t.Name] = t.Hash
	}
	d.Tables = d.ownTables.Differing(tables)
}

func (d *dispute) noteEvidence(t *Transfer) {
	if t.World == nil {
		d.addNote("the host's history no longer reaches that tick, so rows cannot be compared")
	}
	if t.Head.HostSuspected {
		d.addNote("most clients differ from the host on that tick, so the host is the likely cause")
	}
}

func (d *dispute) addNote(note string) {
	if d.Note != "" {
		d.Note += "; "
	}
	d.Note += note
}

func listTables(tables world.TableHashes) []proto.TableHash {
	var list []proto.TableHash
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		list = append(list, proto.TableHash{Name: name, Hash: tables[name]})
	}
	return list[:min(len(list), proto.MaxTables)]
}

// recent adds now to a list of desyncs and forgets the old ones.
func recent(desyncs []time.Time, now time.Time) []time.Time {
	return append(slices.DeleteFunc(desyncs, func(at time.Time) bool { return now.Sub(at) > desyncWindow }), now)
}
