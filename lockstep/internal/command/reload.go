package command

// Reloading a host's game from its files.

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/command/watch"
	"github.com/tickbase/tickbase/lockstep/internal/gamelookup"
	"github.com/tickbase/tickbase/lockstep/internal/present"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/world/gamefile"
)

// reloader serves the console's reload, and --reload.
type reloader struct {
	in *Invocation
	// tell reaches the window, if there is one.
	tell func(event.Event)
	// watcher is nil without --reload.
	watcher *watch.Watcher

	mu sync.Mutex
	// path is the file that the game last came from; empty if there is none.
	path string
	// failed is set after a reload that changed nothing, so that the next save is answered even if it only undoes the edit.
	failed bool
}

// startWatching comes before the session, so that no save is missed while that starts.
func (r *reloader) startWatching() (err error) {
	if r.path == "" {
		return errors.New("--reload needs a file to watch: name one with --game")
	}
	r.watcher, err = watch.New()
	if err == nil {
		err = r.watcher.Follow(gamefile.Files(r.path))
	}
	if err != nil {
		return fmt.Errorf("--reload cannot watch %s: %w", r.path, err)
	}
	return nil
}

// keepReloading returns when the context ends. It passes over the saves that come while another peer hosts.
func (r *reloader) keepReloading(ctx context.Context, session *lockstep.Session) {
	defer r.watcher.Close()
	for r.watcher.Await(ctx) {
		err := r.load(ctx, session, "", true)
		if err != nil && ctx.Err() == nil && !errors.Is(err, lockstep.ErrEnded) && !errors.Is(err, replication.ErrNotHost) {
			r.in.Out.Emit(event.Error{Message: err.Error()})
		}
	}
}

// load reloads from a file, by default the last. A game that is as it was is passed over, if the user has only saved.
func (r *reloader) load(ctx context.Context, session *lockstep.Session, path string, saved bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case !session.Status().Hosting:
		return replication.ErrNotHost
	case gamelookup.Describe(session.Game()).Source == "":
		return replication.ErrGoGame
	case path == "" && r.path == "":
		return errors.New("this peer has no file of the game: write reload FILE")
	}
	if path == "" {
		path = r.path
		r.follow() // first, since a file that is missing or at fault is the next to be saved
	}
	game, err := gamefile.Load(path)
	if err == nil && saved && !r.failed && gamelookup.Same(game, session.Game()) {
		return nil
	}
	if err == nil {
		r.in.warnOf(game)
		err = session.Reload(ctx, game)
	}
	r.failed = err != nil
	if err != nil {
		r.tell(present.NotReloaded{Cause: err.Error()})
		return fmt.Errorf("not reloaded: %w", err)
	}
	if path != r.path {
		r.path = path
		r.follow()
	}
	return nil
}

func (r *reloader) follow() {
	if r.watcher == nil {
		return
	}
	if err := r.watcher.Follow(gamefile.Files(r.path)); err != nil {
		r.in.Out.Emit(event.Error{Message: fmt.Sprintf("--reload cannot watch all of the game's files: %v", err)})
	}
}
