package cli

// Which key the menu plays with, and who had a seat in a save.

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/gofrs/flock"

	"github.com/tickbase/tickbase/lockstep/internal/command"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// maxWindowsOfOneName bounds the keys that are made for a name.
const maxWindowsOfOneName = 16

// heldKey is a key file that no other menu will use, since two windows with one key would push each other out.
// The zero value is a key that is not kept.
type heldKey struct {
	file string
	lock *flock.Flock
}

func (k heldKey) release() {
	if k.lock != nil {
		_ = k.lock.Close()
	}
}

// holdKey takes the name's key or, if another window has that, the key of name-2, and so on.
// Given the seats of a save, it prefers any key of the user's that has one, so that a change of name loses nothing.
func holdKey(name string, saved []proto.Seat) (heldKey, error) {
	names := []string{name}
	for n := 2; n <= maxWindowsOfOneName; n++ {
		names = append(names, fmt.Sprint(name, "-", n))
	}
	seated := seatedNames(name, saved)
	if !slices.Contains(seated, name) && hasSeat(saved, replication.KeylessHostKey()) {
		return heldKey{}, nil // that seat goes to whoever hosts without a key
	}
	for _, candidate := range append(seated, names...) {
		file, err := keyFor(candidate)
		if err != nil {
			return heldKey{}, err
		}
		lock := flock.New(file + ".lock")
		if locked, err := lock.TryLock(); err != nil {
			return heldKey{}, err
		} else if locked {
			return heldKey{file: file, lock: lock}, nil
		}
	}
	return heldKey{}, errors.New("too many windows are playing under this name")
}

// seatedNames are those whose keys the user has, and which have a seat. The given name comes first.
func seatedNames(name string, saved []proto.Seat) (seated []string) {
	names := []string{name}
	for _, seat := range saved[:min(len(saved), proto.MaxPlayers)] {
		names = append(names, seat.Name)
	}
	for _, name := range names {
		path, _ := keyPath(name)
		if _, err := os.Stat(path); err != nil {
			continue
		}
		if id, err := transport.LoadIdentity(path); err == nil && hasSeat(saved, id.Key()) {
			seated = append(seated, name)
		}
	}
	return seated
}

func hasSeat(saved []proto.Seat, key proto.Key) bool {
	return slices.ContainsFunc(saved, func(seat proto.Seat) bool { return seat.Key == key && !seat.Kicked })
}

// seatsIn gives those that can be read. Whatever is wrong with the file, loading it will say.
func seatsIn(path string) []proto.Seat {
	if path == "" {
		return nil
	}
	file, err := record.Open(path, world.Limits{})
	if err != nil {
		return nil
	}
	defer file.Close()
	seats, _ := file.Seats()
	return seats
}

// countBots is the highest number of a host's own bot that has a seat.
func countBots(saved []proto.Seat) int {
	count := command.MaxBots
	for count > 0 && !hasSeat(saved, replication.BotKey(count)) {
		count--
	}
	return count
}
