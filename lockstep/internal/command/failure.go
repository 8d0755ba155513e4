package command

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/internal/netcheck"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/statedir"
	"github.com/tickbase/tickbase/world"
)

// The exit statuses besides 0.
const (
	exitNotDeterministic = 1
	exitUsage            = 2
	exitNetwork          = 3
)

// ExitStatusHelp ends the help of every command.
const ExitStatusHelp = "Exit status: 0 fine; 1 a desync or a failed check; 2 bad usage, game or file; " +
	"3 refused, unreachable, or the host was lost."

// errCheckFailed only sets the exit status: the check has printed its report.
var errCheckFailed = errors.New("the check failed")

var errHung = errors.New("the host has hung, so it exits with no goodbye")

func exitStatus(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errCheckFailed), errors.Is(err, lockstep.ErrDesync):
		return exitNotDeterministic
	case errors.Is(err, lockstep.ErrRefused), errors.Is(err, lockstep.ErrUnreachable), errors.Is(err, lockstep.ErrHostLost):
		return exitNetwork
	case errors.Is(err, errHung), errors.Is(err, netcheck.ErrHostGone):
		return exitNetwork
	}
	return exitUsage
}

// adviseOnLimits adds the flags that would lift a limit which ended a command. A query's limits have none.
func adviseOnLimits(err error) error {
	fault, _ := errors.AsType[*world.Error](err)
	hasTicksLimits := errors.Is(err, replica.ErrLongCheck) || fault != nil && (fault.Tick > 0 || fault.System == "@setup")
	switch {
	case errors.Is(err, world.ErrFull):
		return fmt.Errorf("%w; raise --max-world-mb", err)
	case errors.Is(err, world.ErrRunaway) && hasTicksLimits:
		return fmt.Errorf("%w; if the game needs that much, raise --max-steps or --max-tick-time", err)
	}
	return err
}

// adviseOnFolder says what to do with a state folder that was given in place of a recording.
func adviseOnFolder(err error) error {
	folder, ok := errors.AsType[*record.NotAFile](err)
	if !ok || !statedir.HasWorld(folder.Path) {
		return err
	}
	const text = "%w, but a state folder: go on from it with --state %s, or name its newest recording, %s"
	return fmt.Errorf(text, err, folder.Path, statedir.Newest(folder.Path))
}

// usageError adds advice to an error in the command line.
func (in *Invocation) usageError(err error) error {
	if misplaced := in.RefuseGameFile(strayArgument(err)); misplaced != nil {
		return misplaced
	}
	return fmt.Errorf("%w (see %s --help)", err, in.name)
}

// strayArgument is the argument that the parser had no place for. It is empty if the error is about something else, such as a flag.
func strayArgument(err error) string {
	failure, ok := errors.AsType[*kong.ParseError](err)
	if !ok || failure.Context == nil || failure.Context.Error == nil {
		return ""
	}
	args, path := failure.Context.Args, failure.Context.Path
	next := len(args) - len(path[len(path)-1].Remainder())
	if next >= 0 && next < len(args) && args[next] == "--" {
		next++
	}
	if next < 0 || next >= len(args) {
		return ""
	}
	if isFlag := strings.HasPrefix(args[next], "-") && !slices.Contains(args[:next], "--"); isFlag {
		return ""
	}
	return args[next]
}

// RefuseGameFile takes an argument from a place where no game belongs. If it is a game file, the error says where to put it.
func (in *Invocation) RefuseGameFile(arg string) error {
	if in.beforeGame == "" || !strings.EqualFold(filepath.Ext(arg), ".sql") {
		return nil
	}
	return fmt.Errorf("%s is out of place: write %s %s %[1]s", arg, in.name, in.beforeGame)
}
