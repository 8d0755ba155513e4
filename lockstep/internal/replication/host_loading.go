package replication

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/manifest"
	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world/asset"
)

// How a host sends its world and its assets to a peer.

// Snapshots share what has not changed, which in a busy world is little. So once those on their way take
// maxApartBytes beyond one world, a newcomer gets the latest of them and the log since, unless that is older than reuseWithin.
const (
	maxApartBytes = 8 << 20
	reuseWithin   = 10 * time.Second
)

// load is a snapshot on its way to a peer, or one that has arrived.
type load struct {
	pending bool
	since   time.Time
	// took is what the next snapshot is likely to cost. It leaves out the assets, which come only once.
	took time.Duration
	tick int64
	// sent is nil once it has arrived.
	sent *sentWorld
	// askedForAssets is set once the peer has had its one answer.
	askedForAssets bool
}

// sentWorld is a checkpoint as it goes to one peer or more.
type sentWorld struct {
	transfer    *Transfer
	index, tick int64
	takenAt     time.Time
}

// loading lists the worlds on their way, oldest first, and the memory that they take together.
func (s *sequencer) loading() (worlds []*sentWorld, bytes int) {
	for _, p := range s.peers {
		if sent := p.load.sent; sent != nil && !slices.Contains(worlds, sent) {
			worlds = append(worlds, sent)
		}
	}
	slices.SortStableFunc(worlds, func(a, b *sentWorld) int { return cmp.Compare(a.index, b.index) })
	var before *snapshot.Snapshot
	for _, sent := range worlds {
		bytes += sent.transfer.World.SizeBeyond(before)
		before = sent.transfer.World
	}
	return worlds, bytes
}

func (s *sequencer) hasRoomToLoad() bool {
	_, bytes := s.loading()
	return bytes == 0 || bytes+s.World.Size() <= maxLoadingBytes
}

func (s *sequencer) sendSnapshot(p *peer, now time.Time) {
	sent := s.reusableFor(p, now)
	if sent == nil {
		sent = s.takeSnapshot(now)
	}
	s.send(p, sent, now)
}

// takeSnapshot adds the game, which may have been reloaded since a peer accepted it.
func (s *sequencer) takeSnapshot(now time.Time) *sentWorld {
	checkpoint := s.Checkpoint()
	head := proto.Transfer{Purpose: proto.Snapshot, State: checkpoint.State.Encode(), Game: *s.offer}
	return &sentWorld{transfer: &Transfer{Head: head, World: checkpoint.Snapshot}, index: s.State.Index, tick: s.State.Tick, takenAt: now}
}

func (s *sequencer) send(p *peer, sent *sentWorld, now time.Time) {
	p.link.Send(&proto.Log{First: sent.index}) // so that it waits for no entry before the snapshot
	p.link.Transfer(sent.transfer)
	p.load = load{pending: true, since: now, tick: sent.tick, sent: sent}
	p.cursor, p.progressAt = sent.index, now
	p.report.Received, p.report.Applied, p.report.Tick = p.cursor, p.cursor, sent.tick
}

// heardWant answers once for each snapshot, so a peer gets no more than the game's assets with each.
// A request for an earlier snapshot needs no answer, since the later one brings a new request.
func (s *sequencer) heardWant(p *peer, want *proto.Want, now time.Time) {
	if p.load.sent == nil || p.load.sent.index != want.Index || p.load.askedForAssets {
		return
	}
	p.load.askedForAssets, p.load.took = true, now.Sub(p.load.since)
	wanted := map[asset.Sum]bool{}
	for _, sum := range want.Sums {
		wanted[sum] = true
	}
	var assets []asset.Asset
	for _, a := range s.World.Game().Assets {
		if a.Content != nil && wanted[a.Content.Sum()] {
			delete(wanted, a.Content.Sum())
			assets = append(assets, a)
		}
	}
	head := proto.Transfer{Purpose: proto.Assets, Game: proto.Offer{Assets: manifest.Encode(assets)}}
	p.link.Transfer(&Transfer{Head: head, Assets: assets})
}

// reusableFor is nil if the peer should have a new snapshot. One that has any past here must not be taken back into it.
func (s *sequencer) reusableFor(p *peer, now time.Time) *sentWorld {
	if p.hello.Epoch != 0 || !p.load.since.IsZero() || s.State.Seat(p.player) != nil {
		return nil
	}
	worlds, bytes := s.loading()
	if bytes <= s.World.Size()+maxApartBytes {
		return nil
	}
	latest := worlds[len(worlds)-1]
	if now.Sub(latest.takenAt) > reuseWithin || latest.index < s.journal.Start() {
		return nil
	}
	return latest
}
