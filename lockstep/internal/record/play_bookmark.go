package record

import (
	"context"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
)

// Bookmark is a copy of a player at one tick, in memory.
type Bookmark struct {
	Tick int64

	checkpoint replica.Checkpoint
	log        logReader
}

// Bookmark copies the player.
func (p *Player) Bookmark() Bookmark {
	return Bookmark{Tick: p.State.Tick, checkpoint: p.Checkpoint(), log: p.log}
}

// Bytes is about the memory that the bookmark takes.
func (m *Bookmark) Bytes() int { return m.checkpoint.Snapshot.Size() }

// Open returns a player at the bookmark.
func (m *Bookmark) Open(ctx context.Context) (*Player, error) {
	file := m.log.file
	r, err := m.checkpoint.Restore(ctx, file.limits)
	if err != nil {
		return nil, err
	}
	return &Player{Replica: r, file: file, log: m.log}, nil
}
