// Package menu is what the menu knows apart from its looks: what it remembers, the user's saves, and what it can start.
// Package gui shows it, and package cli starts its sessions.
package menu

import (
	"context"
	"os"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/filename"
	"github.com/tickbase/tickbase/lockstep/internal/replay"
)

// Setup is what a menu opens with.
type Setup struct {
	Launcher Launcher
	Games    []Game
	Settings Settings
	// Saves is the folder of saves. It is empty if the user has none.
	Saves string
	// Problem, if set, is shown at once. It is what went wrong in gathering the above.
	Problem error
}

// Launcher does what the menu's user has chosen. It runs one session at a time.
type Launcher interface {
	// Start hosts or joins, and passes all events to onEvent. Call Stop once the session is closed, or has failed to start.
	Start(ctx context.Context, plan Plan, onEvent func(event.Event)) (*lockstep.Session, error)
	// Stop takes the session's error, and waits for all that Start began.
	Stop(err error)
	// IsOwnBot reports whether a player of the running session is one of this host's bots.
	IsOwnBot(player int) bool
	// OpenReplay opens a recording.
	OpenReplay(ctx context.Context, path string) (*replay.Replay, error)
	// Browse gives the whole list of sessions on the local network whenever it changes, until the context ends.
	Browse(ctx context.Context, onChange func([]event.Found)) error
	// Remember keeps the settings for the next start.
	Remember(Settings) error
}

// Plan is a session to start. It is a new game, unless Invite or Load is set.
type Plan struct {
	Settings
	// Invite is that of a session to join.
	Invite string
	// Load is a recording to host from.
	Load string
}

// Game is one that can be hosted.
type Game struct {
	// ID is what --game would take: a built-in game's name, or a file.
	ID   string
	Name string
	// MinPlayers and MaxPlayers are 0 if the game does not say.
	MinPlayers, MaxPlayers int
	// MaxBots is how many fit in beside the host. It is 0 for a game without bots.
	MaxBots int
}

// inConfigFolder is the path of one of Tickbase's files in the user's config folder.
func inConfigFolder(name string) (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	return filename.Join(dir, "tickbase/"+name), nil
}
