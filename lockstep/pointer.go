package lockstep

import (
	"sync/atomic"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/present"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/world"
)

// Point says where this peer's pointer is in the world. Drawing sees it at once;
// a game with Pointer gets it at most once a tick. Call it as often as you like.
func (s *Session) Point(x, y float64) {
	to := present.Point{X: x, Y: y}
	if !s.painter.Point(to) {
		return
	}
	if to != s.pointer.at() {
		s.pointer.latest.Store(&to)
	}
	s.wake()
}

// pointer is where this peer points. Any goroutine may move it, and the loop sends it on.
type pointer struct {
	latest atomic.Pointer[present.Point]

	// sent is the value of latest that was last sent, and sendFrom the first tick on which another may be.
	sent     *present.Point
	sendFrom int64
}

func pointerInput(at present.Point) world.Input {
	return world.Input{Kind: world.Point, X: at.X, Y: at.Y}
}

func (p *pointer) at() present.Point {
	if latest := p.latest.Load(); latest != nil {
		return *latest
	}
	return present.Point{}
}

// share sends a pointer that has moved, if the game wants it.
func (p *pointer) share(node *replication.Node, now time.Time) {
	latest, r := p.latest.Load(), node.Replica()
	if latest == p.sent || node.Player() == 0 || r == nil || r.State.Tick < p.sendFrom || !r.World.Game().Pointer {
		return
	}
	p.sent, p.sendFrom = latest, r.State.Tick+1
	node.Submit(replica.Command(pointerInput(*latest)), now)
}

// worldReplaced allows for a world of an earlier tick, as a resumed host sends.
func (p *pointer) worldReplaced() { p.sendFrom = 0 }
