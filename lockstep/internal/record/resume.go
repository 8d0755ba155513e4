package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// Resume says where to go on from.
type Resume struct {
	// Paths are recordings of one session, oldest first. An older one is read only if all the newer snapshots are damaged.
	Paths []string
	// Game, unless it is zero, is the one to go on with. Known are those that the program has besides.
	Game   world.Game
	Known  []world.Game
	Limits world.Limits
	// At is a tick of the newest recording. Without it, the resume goes past the last entry.
	At *int64
	// Progress, if set, hears of each tick that is run on the way from first to last.
	Progress func(first, tick, last int64)
}

// Resumed is the moment that a resume has reached. Close it when done.
type Resumed struct {
	*replica.Replica
	// Path is the recording that has that moment.
	Path string
	// Upgrade is set if the world must be upgraded to that game before it runs a tick.
	Upgrade *world.Game
	// Damage is the first that was passed over, in words; empty if there was none.
	Damage string
	// LostAssets are the files of the assets that are damaged, which the game goes on without.
	LostAssets []string
}

// Run plays from the last whole snapshot for as long as the log is whole.
// A tick that goes otherwise than it was recorded is a [*replica.Mismatch].
func (r Resume) Run(ctx context.Context) (Resumed, error) {
	s := &search{Resume: r}
	defer s.close()
	player, err := s.findStart(ctx)
	if err != nil {
		return Resumed{}, err
	}
	err = s.play(ctx, player)
	if err != nil && (!isDamage(err) || r.At != nil) { // nobody who names a tick wants another
		player.Close()
		return Resumed{}, err
	}
	s.note(err)
	end := leg{file: player.file, index: player.log.segment}
	resumed := Resumed{Replica: player.Replica, Path: player.file.Path, Damage: s.describeDamage(player.State.Tick)}
	resumed.Upgrade, err = s.upgradeFor(end)
	if err == nil && resumed.Upgrade == nil {
		resumed.LostAssets, err = s.settleGame(player.World, end)
	}
	if err != nil {
		player.Close()
		return Resumed{}, err
	}
	return resumed, nil
}

// search is a resume under way.
type search struct {
	Resume
	files []*File
	// route is the segments to play, in order.
	route  []leg
	damage *damage
	// outlined is set while the player has only the outline of its game.
	outlined bool
}

type leg struct {
	file  *File
	index int
}

func (l leg) segment() segment { return l.file.segments[l.index] }

func (l leg) game() gameRow { return l.file.games[l.segment().game] }

func (l leg) hasGame() bool { return l.game().Identity != "" }

func (s *search) close() {
	for _, f := range s.files {
		f.Close()
	}
}

func (s *search) note(err error) {
	found, _ := errors.AsType[*damage](err)
	s.damage = cmp.Or(s.damage, found)
}

func (s *search) lastTick() int64 {
	if s.At != nil {
		return *s.At
	}
	return s.route[len(s.route)-1].segment().last
}

func (s *search) describeDamage(reached int64) string {
	if s.damage == nil {
		return ""
	}
	text := fmt.Sprintf("%s: %s; going on from tick %d, the last that is whole", s.damage.path, s.damage.what, reached)
	if last := s.lastTick(); last > reached {
		text += fmt.Sprintf(", of %d", last)
	}
	return text
}

// findStart goes back to a snapshot that loads, and notes the route from there.
func (s *search) findStart(ctx context.Context) (*Player, error) {
	defer func() { slices.Reverse(s.route) }()
	for i, path := range slices.Backward(s.Paths) {
		f, err := Open(path, s.Limits)
		if isDamage(err) {
			s.note(err)
			f, err = salvage(path, s.Paths[:i], s.Limits)
		}
		if isDamage(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		s.files = append(s.files, f)
		if player, err := s.findStartIn(ctx, f); player != nil || err != nil {
			return player, err
		}
	}
	if s.damage.foreign {
		return nil, s.damage
	}
	return nil, fmt.Errorf("%w, and no whole snapshot is left to go on from", s.damage)
}

// findStartIn returns nil if no snapshot of the file loads.
func (s *search) findStartIn(ctx context.Context, f *File) (*Player, error) {
	index := len(f.segments) - 1
	var err error
	if s.At != nil && len(s.route) == 0 {
		index, err = f.segmentOf(*s.At)
	}
	if newest := (leg{file: f, index: index}); err == nil && len(s.route) == 0 && newest.hasGame() { // before any long work
		_, err = s.upgradeFor(newest)
	}
	if err != nil {
		return nil, err
	}
	for ; index >= 0; index-- {
		start := leg{file: f, index: index}
		s.route = append(s.route, start)
		var game world.Game
		game, s.outlined = s.gameToPlay(start.game())
		player, err := f.playAs(ctx, game, index)
		if !isDamage(err) && !errors.Is(err, errNoWorld) {
			return player, err
		}
		s.note(err)
	}
	return nil, nil
}

// play follows the route. After damage, the player is at the last whole entry.
func (s *search) play(ctx context.Context, p *Player) error {
	first := p.State.Tick
	for _, next := range s.route[1:] {
		if err := s.playTo(ctx, p, next, first); err != nil {
			return err
		}
	}
	arrived := func() bool { return s.At != nil && p.State.Tick >= *s.At }
	if err := s.playLeg(ctx, p, first, arrived); err != nil {
		return err
	}
	if p.State.Tick < s.lastTick() {
		return p.file.explain(errLogMissing)
	}
	return nil
}

// playTo brings a player to the start of the next leg. Where the log does not lead there, as from one
// start of a host to the next, it still gets across if it comes by the same world.
func (s *search) playTo(ctx context.Context, p *Player, next leg, first int64) error {
	to := next.segment()
	var state proto.State
	var err error
	if !to.continues {
		state, err = next.file.state(to)
	}
	sameWorld := func() bool {
		return !to.continues && err == nil && p.State.Tick == state.Tick && p.State.Hash == state.Hash
	}
	if err := s.playLeg(ctx, p, first, sameWorld); err != nil {
		return err
	}
	switch {
	case sameWorld():
		p.State = state
	case !to.continues || p.State.Tick != to.first:
		return cmp.Or(err, p.file.explain(errLogMissing))
	}
	last := leg{file: p.file, index: p.log.segment}
	if last.game().Identity != next.game().Identity || last.game().Assets != next.game().Assets {
		if err := s.changeGame(ctx, p, next); err != nil {
			return err
		}
	}
	p.file, p.log = next.file, next.file.readLog(next.index, p.State.Index)
	return nil
}

// changeGame follows an upgrade, or a reload of assets, that has left the world as it was.
func (s *search) changeGame(ctx context.Context, p *Player, next leg) error {
	if !next.hasGame() {
		return next.file.explain(errGameDamaged)
	}
	checkpoint := p.Checkpoint()
	checkpoint.Game, s.outlined = s.gameToPlay(next.game())
	r, err := checkpoint.Restore(ctx, p.file.limits)
	if err == nil {
		p.Close()
		p.Replica = r
	}
	return err
}

// playLeg applies the entries of the player's segment, to their end or until it has arrived.
func (s *search) playLeg(ctx context.Context, p *Player, first int64, arrived func() bool) error {
	for !arrived() {
		entry, err := p.log.next()
		if err != nil || entry == nil {
			return err
		}
		_, isTick := entry.(*proto.Tick)
		if isTick && s.outlined {
			return errNeedsOldRules(p)
		}
		err = p.Apply(ctx, entry, replica.Verify)
		switch {
		case err != nil && isTick:
			return err
		case err != nil:
			return p.file.explain(err)
		case isTick && s.Progress != nil:
			s.Progress(first, p.State.Tick, s.lastTick())
		}
	}
	return nil
}

// Salvageable is a recording that cannot go on from its end, but can from an earlier tick.
type Salvageable struct {
	Cause error
	// Advice names the flags for that, which the menu has no use for.
	Advice string
}

func (e *Salvageable) Error() string { return e.Cause.Error() + "; " + e.Advice }
func (e *Salvageable) Unwrap() error { return e.Cause }
