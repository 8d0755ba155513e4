package replication

import (
	"context"
	"fmt"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// Replica is what every peer has: the world, the state of the log, and its own commands.
type Replica struct {
	// World is nil until a client has its first snapshot.
	World  *world.World
	State  proto.State
	Player int
	// Done is set when the session is over for this peer; Err then says why, if it went wrong.
	Done bool
	Err  error

	cfg    Config
	submit func(proto.Command, time.Time)
	outbox outbox
	inputs []world.Input
	// ranAt is when the last tick ran.
	ranAt time.Time
	costs costMeter

	pointerX, pointerY float64
	pointerMoved       bool
	pointerFrom        int64 // the first tick after which the pointer may be sent again
	botQuietUntil      int64
}

// Local returns the replica itself.
func (r *Replica) Local() *Replica { return r }

// step runs the next tick of the world, and of the world alone.
func (r *Replica) step(waiting []proto.Waiting) error {
	r.inputs = replica.Inputs(r.inputs[:0], waiting)
	return r.World.Step(context.Background(), r.inputs...)
}

// apply follows an entry, whose tick, if it is one, the world has already run.
func (r *Replica) apply(entry proto.Entry, now time.Time) error {
	r.settle(entry, now)
	if err := r.State.Apply(entry); err != nil {
		return err
	}
	r.cfg.Sink.Applied(entry)
	emit, s := r.cfg.Sink.Emit, &r.State
	switch e := entry.(type) {
	case *proto.Tick:
		if r.ranAt = now; r.World.Hash() == e.Hash { // else it is announced after the repair
			r.announcePause()
		}
	case *proto.Join:
		emit(event.Joined{Tick: s.Tick, Player: e.Player, Name: e.Name})
	case *proto.Leave:
		emit(event.Left{Tick: s.Tick, Player: e.Player, Name: s.Seat(e.Player).Name, Reason: e.Reason})
	case *proto.SetClock:
		switch e.Cause {
		case proto.Fault:
			emit(event.Error{Message: e.Clock.Failure})
			r.announcePause()
		case proto.Pause:
			r.announcePause()
		case proto.Resume:
			emit(event.Resumed{Tick: s.Tick, By: e.By})
		case proto.Speed:
			emit(event.Speed{Tick: s.Tick, By: e.By, Speed: e.Clock.Speed})
		}
	}
	return nil
}

func (r *Replica) announcePause() {
	if s := &r.State; s.Paused() {
		r.cfg.Sink.Emit(event.Paused{Tick: s.Tick, Hash: event.Hash(s.Hash), By: s.Clock.PausedBy})
	}
}

func (r *Replica) announceReady() {
	r.cfg.Sink.Emit(event.Ready{Tick: r.State.Tick, Hash: event.Hash(r.State.Hash), Player: r.Player})
	if failure := r.State.Clock.Failure; failure != "" {
		r.cfg.Sink.Emit(event.Error{Message: failure})
	}
	r.announcePause()
}

func (r *Replica) notice(format string, args ...any) {
	r.cfg.Sink.Emit(event.Notice{Message: fmt.Sprintf(format, args...)})
}

// Checkpoint copies the state and the world, in agreement even if the world was changed by hand.
func (r *Replica) Checkpoint() (state, snapshot []byte) {
	s := r.State
	s.Hash = r.World.Hash()
	return s.Encode(), r.World.Snapshot()
}

// Beat is when the last tick ran, and the real time between two.
func (r *Replica) Beat() (ranAt time.Time, period time.Duration) {
	return r.ranAt, tickPeriod(r.World.Game().Hz, r.State.Clock.Speed)
}

func tickPeriod(hz int, speed float64) time.Duration {
	return time.Duration(float64(time.Second) / (float64(hz) * speed))
}

// Alpha is the way from a tick that ran at some time to the next, in [0, 1).
func Alpha(ranAt time.Time, period time.Duration, now time.Time) float64 {
	return float64(min(max(now.Sub(ranAt), 0), period-1)) / float64(period)
}

// View lets a function read the world, knowing what this peer knows.
func (r *Replica) View(ctx context.Context, now time.Time, read func(*world.View) error) error {
	return r.World.View(ctx, func(v *world.View) error {
		ranAt, period := r.Beat()
		v.Alpha, v.Paused, v.Speed = Alpha(ranAt, period, now), r.State.Paused(), r.State.Clock.Speed
		v.Player, v.Pending, v.PointerX, v.PointerY = r.Player, len(r.outbox.pending), r.pointerX, r.pointerY
		return read(v)
	})
}

// Point notes where this peer's pointer is.
func (r *Replica) Point(x, y float64) {
	r.pointerMoved = r.pointerMoved || x != r.pointerX || y != r.pointerY
	r.pointerX, r.pointerY = x, y
}

func (r *Replica) sharePointer(now time.Time) {
	if r.pointerMoved && r.Player != 0 && r.State.Tick >= r.pointerFrom && r.World != nil && r.World.Game().Pointer {
		r.pointerMoved, r.pointerFrom = false, r.State.Tick+1
		r.submit(proto.Command{Input: proto.Input{Kind: proto.InputPoint, X: r.pointerX, Y: r.pointerY}}, now)
	}
}

func (r *Replica) playBot(now time.Time) {
	if !r.cfg.Bot || r.Player == 0 || len(r.outbox.pending) >= maxBotPending {
		return
	}
	var inputs []world.Input
	err := r.View(context.Background(), now, func(v *world.View) (err error) {
		inputs, err = v.BotInputs()
		return err
	})
	for _, in := range inputs {
		if invalid := replica.CheckInput(in); invalid != nil {
			err = fmt.Errorf("a bot's input: %w", invalid)
		} else {
			r.submit(replica.Command(in), now)
		}
	}
	if err != nil && r.State.Tick >= r.botQuietUntil {
		const quietSeconds = 60 // a broken bot fails after every tick
		r.botQuietUntil = r.State.Tick + quietSeconds*int64(r.World.Game().Hz)
		r.cfg.Sink.Emit(event.Error{Message: err.Error()})
	}
}

func (r *Replica) tables() world.TableHashes { return r.World.TableHashes() }
