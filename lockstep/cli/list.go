package cli

import (
	"context"
	"errors"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/command"
	"github.com/tickbase/tickbase/lockstep/internal/lan"
)

// listFor is time for each host to be asked three times.
const listFor = 2500 * time.Millisecond

// listSessions prints the sessions that are announced on the local network.
func listSessions(in *command.Invocation, flags clientFlags) error {
	if flags.Invite != "" || flags.Replay != "" {
		return errors.New("--list only lists sessions: it takes neither an invite nor --replay")
	}
	if err := refuseHosting(in, "--list"); err != nil {
		return err
	}
	signalled, stop := in.UntilSignal()
	defer stop()
	ctx, cancel := context.WithTimeout(signalled, listFor)
	defer cancel()
	var sessions []event.Found
	if err := lan.Browse(ctx, func(current []event.Found) { sessions = current }); err != nil {
		return err
	}
	for _, session := range sessions {
		in.Out.Emit(session)
	}
	if len(sessions) == 0 {
		in.Out.Emit(event.Notice{Message: "no session was found on the local network; a host announces one with --lan"})
	}
	return nil
}
