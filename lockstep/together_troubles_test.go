package lockstep_test

// The troubles of together_test.go.

import (
	"fmt"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/world"
)

func (b *battle) reload(what string, edit func()) {
	edit()
	b.game = b.files.load()
	host := b.awaitHost()
	b.note("%s reloads %s, at tick %d", host.name, what, host.Status().Tick)
	must(b, host.Reload(background, b.game))
}

// plantedCell is one that a peer's world has been given alone.
type plantedCell struct {
	name string
	event.Diff
}

func (c plantedCell) isNamedBy(desync event.Desync) bool {
	return desync.Name == c.name && slices.Equal(desync.Diffs, []event.Diff{c.Diff})
}

// corrupt spares a peer that a third desync would stop. It also leaves two in step: if one is killed, the other can host.
func (b *battle) corrupt() *fighter {
	var victims []*fighter
	b.await("a peer to corrupt", func() bool {
		victims = slices.DeleteFunc(b.survivors(), func(f *fighter) bool {
			s := f.Status()
			return s.Phase != event.Playing || s.NoMajority || f.isCorrupt()
		})
		spare := len(victims) > 2
		victims = slices.DeleteFunc(victims, func(f *fighter) bool { return f.Status().Hosting || f.corruptions == 2 })
		return spare && len(victims) > 0
	})
	f := victims[b.random.IntN(len(victims))]
	f.corruptions++
	wrong := farWoodRadius + float64(len(b.planted)+1)
	cell := event.Diff{Table: "Obstacle", RowID: farWood, Change: event.Changed, Column: "r", Host: farWoodRadius, Peer: wrong}
	b.note("%s is corrupted, at tick %d", f.name, f.Status().Tick)
	must(b, f.Corrupt(background, fmt.Sprintf("UPDATE Obstacle SET r = %v WHERE entity_id = %d", wrong, farWood)))
	b.planted = append(b.planted, plantedCell{name: f.name, Diff: cell})
	return f
}

// killHost keeps the host's recording as a kill would leave it.
func (b *battle) killHost() {
	host := b.awaitHost()
	b.note("%s is killed, at tick %d", host.name, host.Status().Tick)
	host.keepRemains(b.rig)
	b.kill(host.member)
}

// startHandover lets the handover fail, as it may amid other troubles. The session must go on in any case.
func (b *battle) startHandover() {
	host := b.awaitHost()
	b.note("%s hands over, at tick %d", host.name, host.Status().Tick)
	b.meanwhile(func() (outcome func()) {
		err := host.Handover(b.Context(), "")
		return func() { b.note("the handover has ended: %v", err) }
	})
}

// startOutage cuts any peer off, at times for long enough that it needs a new link, or the others a new host.
func (b *battle) startOutage() {
	m, lasts, after := b.survivors()[b.random.IntN(len(b.members))], b.between(0, 6*time.Second), b.lossyLink()
	m.wasCutOff = true
	b.note("%s is cut off for %v", m.name, lasts)
	m.site.Set(cut)
	b.meanwhile(func() (outcome func()) {
		time.Sleep(lasts)
		m.site.Set(after)
		return func() {}
	})
}

func (b *battle) startPause() {
	lasts := b.between(0, 2*time.Second)
	b.note("a pause of %v", lasts)
	must(b, b.awaitHost().Pause())
	b.pausedUntil = time.Now().Add(lasts)
}

// startJoin brings a newcomer that has another edition, and must download what differs.
// If its host is killed before it is in, or there is none for long, it asks for the new invite.
func (b *battle) startJoin(name string, opts lockstep.Options) {
	host := b.awaitHost()
	b.note("%s joins %s, at tick %d", name, host.name, host.Status().Tick)
	site := b.Site([]netsim.NAT{netsim.Home, netsim.Symmetric}[b.random.IntN(2)], b.lossyLink())
	m := &member{name: name, site: site, socket: &killable{PacketConn: site.Socket(40000)}}
	opts = b.withFiles(name, opts)
	opts.Name, opts.Games, opts.HostTimeout = name, []world.Game{b.otherEdition}, 25*time.Second
	m.peer = b.newPeer(&opts, m.socket)
	invite := host.Invite()
	b.meanwhile(func() (outcome func()) {
		session, err := lockstep.Join(b.Context(), world.Game{}, invite, opts)
		return func() {
			b.note("the join of %s has ended: %v", name, err)
			stranded := time.Since(b.hostSeenAt) > electionWithin/2
			if err != nil && (host.killed || stranded) {
				b.startJoin(name, opts)
				return
			}
			must(b, err)
			m.Session = session
			b.Cleanup(func() { _ = m.Close() })
			b.members = append(b.members, m)
			b.enlist(m).startPlaying(opts.Spectate)
		}
	})
}
