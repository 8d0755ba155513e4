package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tickbase/tickbase/lockstep/internal/command"
	"github.com/tickbase/tickbase/lockstep/window"
	"github.com/tickbase/tickbase/proto"
)

func showRecording(in *command.Invocation, flags clientFlags, windowOptions window.Options) error {
	if flags.Invite != "" || flags.Headless {
		return errors.New(`--replay opens a window, and takes neither an invite nor --headless; "check replay" needs no window`)
	}
	if err := refuseHosting(in, "--replay"); err != nil {
		return err
	}
	opts, err := flags.Options()
	err = errors.Join(err, command.Within("--as", flags.As, 1, proto.MaxSeats))
	if err != nil {
		return err
	}
	if flags.As != nil {
		windowOptions.ReplayAs = *flags.As
	}
	windowOptions.ReplayLimits = cmp.Or(opts.Limits, windowOptions.ReplayLimits)
	games, err := in.ReplayGames(flags.Game)
	if err != nil {
		return err
	}
	ctx, stop := in.UntilSignal()
	defer stop()
	err = window.Replay(ctx, flags.Replay, games, windowOptions)
	if errors.Is(err, window.ErrNoDisplay) {
		return fmt.Errorf(`%w; "check replay" and "check sql" need none`, err)
	}
	return err
}
