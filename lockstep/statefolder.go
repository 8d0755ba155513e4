package lockstep

// A host's state folder: Options.State, or one under Options.Autosave.

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/lockstep/internal/statedir"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
	"github.com/tickbase/tickbase/proto"
)

// openFolder locks the state folder, if there is one.
func (s *Session) openFolder() (err error) {
	switch {
	case s.opts.State != "":
		s.folder, err = statedir.Open(s.opts.State)
		if err != nil {
			return err
		}
		s.renumberRecord()
	case s.opts.Autosave != "":
		if err := s.openAutosave(); err != nil {
			s.emit(notSaved(err))
		}
	}
	return nil
}

// loadIdentity takes the key that the options name, or else the folder's.
func (s *Session) loadIdentity() (transport.Identity, error) {
	if s.folder == nil || s.opts.KeyFile != "" {
		return transport.LoadIdentity(s.opts.KeyFile)
	}
	path := s.folder.KeyFile()
	if !exists(path) && statedir.HasWorld(s.folder.Dir) {
		s.notice("%s was missing, so the host has a new key, and earlier invites no longer work", path)
	}
	id, err := transport.LoadIdentity(path)
	if errors.Is(err, transport.ErrNoKey) {
		return id, fmt.Errorf("key file %s: %w: put back a copy, or delete it for a new key and invite", path, transport.ErrNoKey)
	}
	return id, err
}

func (s *Session) openAutosave() error {
	if s.opts.Resume != "" {
		statedir.MarkUsed(s.opts.Resume, time.Now())
	}
	folder, err := statedir.NewSave(s.opts.Autosave, time.Now())
	if err != nil {
		return err
	}
	if s.opts.KeyFile == "" { // make the key now, while a failure need not stop the start
		if _, err := transport.LoadIdentity(folder.KeyFile()); err != nil {
			folder.Close()
			return err
		}
	}
	s.folder = folder
	return nil
}

// renumberRecord lets the same options start again: night.tick is followed by night-2.tick.
func (s *Session) renumberRecord() {
	asked := s.opts.Record
	extension := filepath.Ext(asked)
	for n := 2; exists(s.opts.Record); n++ {
		s.opts.Record = fmt.Sprint(strings.TrimSuffix(asked, extension), "-", n, extension)
	}
	if s.opts.Record != asked {
		s.notice("recording in %s, since %s exists", s.opts.Record, asked)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// keptRecordings are those to go on from, oldest first.
func (s *Session) keptRecordings() ([]string, error) {
	if s.opts.State == "" {
		return nil, nil
	}
	return s.folder.Recordings()
}

// listenAsBefore asks for the folder's port where any port would do, since the port is part of the invite.
func (s *Session) listenAsBefore(addr string) (net.PacketConn, error) {
	host, port, err := net.SplitHostPort(addr)
	if anyPort := port == "0" || port == ""; s.folder == nil || err != nil || !anyPort {
		return listen(addr)
	}
	if before := s.folder.Port(); before != 0 {
		conn, err := listen(net.JoinHostPort(host, strconv.Itoa(before)))
		if err == nil {
			return conn, nil
		}
		s.notice("port %d can no longer be had, so the invite is a new one", before)
	}
	return listen(addr)
}

// keepSuccession turns it on for a session that may have gone on with another host, so that no restart makes a second one.
func (s *Session) keepSuccession(cfg *replication.HostConfig, voters []proto.Voter) {
	isOther := func(v proto.Voter) bool { return v.Key != s.id.Key() }
	if !cfg.Succession && s.opts.Conn != nil && slices.ContainsFunc(voters, isOther) {
		cfg.Succession = true
		s.notice("the session in %s had succession and other players, so it goes on with succession", s.opts.State)
	}
}

// goOnAsBefore sets the clock as a state folder has it, and no longer as the options do.
func goOnAsBefore(cfg *replication.HostConfig, before proto.Clock, wait int) {
	cfg.KeepSeats = true
	cfg.Speed = before.Speed
	cfg.Paused = before.Stops && !before.Empty
	cfg.Wait = 0
	if before.Awaited > 0 {
		cfg.Wait = min(max(cmp.Or(wait, before.Awaited), 0), cfg.MaxPlayers)
	}
}
