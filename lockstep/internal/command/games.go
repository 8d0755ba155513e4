package command

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gamelookup"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

// Game builds a game anew on each call.
type Game = func() world.Game

// catalog is a program's built-in games. The first is the default.
type catalog []Game

func (c catalog) all() []world.Game {
	games := make([]world.Game, len(c))
	for i, build := range c {
		games[i] = build()
	}
	return games
}

// names lists the games for people.
func (c catalog) names() string {
	var names []string
	for _, game := range c.all() {
		names = append(names, game.Name)
	}
	return strings.Join(names, ", ")
}

func hasGame(games []world.Game, name string) bool {
	return slices.ContainsFunc(games, func(game world.Game) bool { return game.Name == name })
}

// find takes a built-in name or the path of a .sql file. No name means the default game.
func (c catalog) find(name string) (Game, error) {
	for i, game := range c.all() {
		if name == "" || game.Name == name {
			return c[i], nil
		}
	}
	game, err := gamefile.Load(name)
	if errors.Is(err, os.ErrNotExist) && !strings.ContainsAny(name, `./\`) {
		return nil, fmt.Errorf("no game named %q: name a .sql file, or one of: %s", name, c.names())
	}
	if err != nil {
		return nil, err
	}
	return func() world.Game { return game }, nil
}

// named is the game of a --game flag, or the zero Game without one.
func (c catalog) named(name string) (world.Game, error) {
	if name == "" {
		return world.Game{}, nil
	}
	build, err := c.find(name)
	if err != nil {
		return world.Game{}, err
	}
	return build(), nil
}

// warnOf tells of comments that were probably meant as directives, before their SQL does something puzzling.
func (in *Invocation) warnOf(game world.Game) {
	for _, warning := range gamefile.Lint(game) {
		in.Out.Emit(event.Notice{Message: "warning: " + warning})
	}
}

// findGame is for a game that is to be played or checked. It warns of a file that is only the SQL of a built-in game.
func (in *Invocation) findGame(name string) (Game, error) {
	build, err := in.games.find(name)
	if err != nil {
		return nil, err
	}
	game := build()
	for _, builtIn := range in.games.all() {
		if game.File == name && game.Name == builtIn.Name && gamelookup.Describe(builtIn).Source == "" {
			const text = "warning: %s lacks the rules that this program has in Go: for the whole game, name it as %s"
			in.Out.Emit(event.Notice{Message: fmt.Sprintf(text, name, builtIn.Name)})
		}
	}
	return build, nil
}

// ReplayGames are the games to look for a recording's among: that of a --game flag or, without one, the built-in ones.
// A game that was named shows the recording with its own drawing.
func (in *Invocation) ReplayGames(name string) ([]world.Game, error) {
	if name == "" {
		return in.games.all(), nil
	}
	game, err := in.games.named(name)
	return []world.Game{gamelookup.Pin(game)}, err
}

// HostableGames are that of a --game flag, if it names a file, and then the built-in ones.
func (in *Invocation) HostableGames(name string) (fromFile *world.Game, builtIn []world.Game, err error) {
	builtIn = in.games.all()
	if name == "" || hasGame(builtIn, name) {
		return nil, builtIn, nil
	}
	game, err := in.games.named(name)
	return &game, builtIn, err
}
