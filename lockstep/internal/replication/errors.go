package replication

import (
	"errors"
	"fmt"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
)

// The ways in which a session ends badly, besides [replica.ErrDesync].
var (
	ErrRefused     = errors.New("refused")
	ErrUnreachable = errors.New("cannot reach the host")
	// ErrOnlyAPlayer goes with that if the invite's own ways work, but lead to a peer that no longer hosts.
	ErrOnlyAPlayer = errors.New("a player answered, but no host did")
	ErrHostLost    = errors.New("lost the host")
)

// ErrNotHost is a client's try at what only a host can do.
var ErrNotHost = errors.New("only the host can kick, unkick, give out seats, reload, hand over and end the session for everyone")

// Dismissal is the goodbye with which a host turned this client away, or put it out.
type Dismissal proto.Goodbye

func (d *Dismissal) Error() string { return fmt.Sprintf("%v: %s", d.Unwrap(), d.Text) }

func (d *Dismissal) Unwrap() error {
	if d.Reason == proto.Desynced {
		return replica.ErrDesync
	}
	return ErrRefused
}
