package lockstep

// Recording a session in its state folder.

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"sync/atomic"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
)

// maxSaveRetries bounds the further files that the first and the last save try. On a full disk, each has more room.
const maxSaveRetries = 2

func notSaved(cause error) event.Error {
	return event.Error{Message: fmt.Sprintf("the session is not being saved, and play goes on: %v", cause)}
}

// saver is the folder's recorder. It tells when saving stops and starts again, but not of each try in between.
type saver struct {
	*record.Recorder
	dir string
	// playing is set between the first save and the last, whose failures the host hears of by itself.
	playing, failing atomic.Bool
}

// saveNow waits until a world whose snapshot is queued is on the disk. A new file gets past a reader and many a failure.
func (sv *saver) saveNow(ctx context.Context, of *replica.Replica) error {
	err := sv.Flush(ctx)
	for try := 0; try < maxSaveRetries && err != nil && ctx.Err() == nil; try++ {
		sv.Snapshot(of.Checkpoint(), false)
		err = sv.Flush(ctx)
	}
	return sv.explain(err)
}

func (sv *saver) explain(err error) error {
	if _, statErr := os.Stat(sv.dir); err != nil && errors.Is(statErr, fs.ErrNotExist) {
		return fmt.Errorf("the state folder %s has been deleted or moved: put it back, or make it again", sv.dir)
	}
	return err
}

func (s *Session) startSaving(game string) (*saver, error) {
	sv := &saver{dir: s.folder.Dir}
	onSaved := func() {
		if sv.failing.Swap(false) && sv.playing.Load() {
			s.tell(event.Notice{Message: "the session is being saved again, in " + sv.dir})
		}
	}
	onFail := func(err error) {
		if !sv.failing.Swap(true) && sv.playing.Load() {
			s.tell(notSaved(sv.explain(err)))
		}
	}
	var err error
	sv.Recorder, err = s.folder.Record(game, onSaved, onFail)
	if err != nil {
		return nil, err
	}
	s.recordings = append(s.recordings, &recording{Recorder: sv.Recorder, saver: sv})
	return sv, nil
}

// startAutosave is for a client that has become the host. Play does not wait for the disk.
func (s *Session) startAutosave() {
	s.opts.Autosave, s.autosaveAsHost = s.autosaveAsHost, ""
	r := s.node.Replica()
	var sv *saver
	err := s.openAutosave()
	if err == nil {
		sv, err = s.startSaving(r.World.Game().Name)
	}
	if err != nil {
		s.emit(notSaved(err))
		return
	}
	sv.playing.Store(true)
	sv.Snapshot(r.Checkpoint(), false)
	s.emit(event.Saving{Dir: s.folder.Dir})
}

// recordStart waits until the first world is on the disk, so that no tick runs that a kill would lose.
// A failure stops only a host that was given a state folder.
func (s *Session) recordStart(ctx context.Context, game string) error {
	err := s.saveStart(ctx, game)
	switch {
	case ctx.Err() != nil:
	case err != nil && s.opts.State != "":
		return fmt.Errorf("cannot use the state folder %s: %w", s.opts.State, err)
	case err != nil:
		s.emit(notSaved(err))
	case s.folder != nil && s.opts.State == "":
		s.emit(event.Saving{Dir: s.folder.Dir})
	}
	if len(s.recordings) == 0 {
		return nil
	}
	for _, r := range s.recordings {
		_ = r.Flush(ctx) // each tells of its own failure
	}
	return ctx.Err()
}

// saveStart passes the node's first output on, whatever becomes of the folder.
func (s *Session) saveStart(ctx context.Context, game string) (err error) {
	var sv *saver
	if s.folder != nil {
		sv, err = s.startSaving(game)
	}
	s.collect(time.Now())
	if sv == nil {
		return err
	}
	err = sv.saveNow(ctx, s.node.Replica())
	sv.playing.Store(true)
	if err != nil || s.opts.Conn == nil {
		return err
	}
	if addr, isUDP := s.opts.Conn.LocalAddr().(*net.UDPAddr); isUDP {
		return s.folder.KeepPort(addr.Port)
	}
	return nil
}

// saveEnd waits until the last world is in the folder. A failure is the session's error only if it was given that folder.
func (s *Session) saveEnd() {
	for _, r := range s.recordings {
		if r.saver == nil {
			continue
		}
		r.saver.playing.Store(false)
		err := r.saver.saveNow(context.Background(), s.node.Replica())
		if err == nil {
			return
		}
		err = fmt.Errorf("the end of the session is not saved, so the next start goes on from an earlier tick, if any: %w", err)
		if s.opts.State == "" {
			s.emit(event.Error{Message: err.Error()})
		} else {
			s.err = errors.Join(s.err, err)
		}
	}
}
