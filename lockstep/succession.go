package lockstep

import (
	"context"
	"errors"
)

// Handover makes the player of that name the host, and this peer its client. With no name, it takes the one with the best links.
// It returns once the other hosts. After an error this peer is still the host, unless the error says otherwise.
// Only a host with Options.Succession can.
func (s *Session) Handover(ctx context.Context, name string) error { return errors.ErrUnsupported }

// Takeover makes this peer the host on its user's word. It fails unless the status says CanTakeOver.
// If the lost host still runs with most of the players, there are two sessions from then on.
func (s *Session) Takeover(ctx context.Context) error { return errors.ErrUnsupported }

// End is [Session.Close] for a host that leaves no successor: it ends the session for everyone.
// On a client it fails, and changes nothing.
func (s *Session) End() error { return s.Close() }
