package record

import (
	"context"

	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// Bookmark is a copy of a player at one tick, in memory.
type Bookmark struct {
	Tick int64

	// place is the player without its world and state: where it is in the log.
	place        Player
	state, world []byte
}

// Bookmark copies the player.
func (p *Player) Bookmark() Bookmark {
	place := Player{file: p.file, game: p.game, segment: p.segment, log: p.log}
	return Bookmark{p.State.Tick, place, p.State.Encode(), p.World.Snapshot()}
}

// Bytes is about the memory that the bookmark takes.
func (m *Bookmark) Bytes() int { return len(m.state) + len(m.world) }

// Open returns a player at the bookmark.
func (m *Bookmark) Open(ctx context.Context) (_ *Player, err error) {
	p := m.place
	if p.State, err = proto.DecodeState(m.state); err == nil {
		p.World, err = world.Restore(ctx, p.game, m.world, world.Options{Limits: p.file.limits})
	}
	return &p, err
}
