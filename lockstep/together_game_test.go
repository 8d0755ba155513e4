package lockstep_test

// The game of together_test.go, the edits that are made to it, and its players.

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

// chatLedger keeps every line of the chat, of which skirmish keeps six, and rejects some.
const chatLedger = `
-- @setup
CREATE TABLE said(player, line, CHECK (line <> 'bad'));
CREATE TRIGGER keep_line AFTER INSERT ON chat BEGIN INSERT INTO said VALUES (new.player_id, new.line); END;
`

// headStart puts the armies at the river, which spares every peer and every replay half a minute of marching.
const headStart = `
-- @data
UPDATE outfit SET ahead = ahead + 600 WHERE name IN ('soldier', 'archer');
`

// No unit comes near the wood in the map's corner, so a wrong radius for it is the only cell to differ.
const (
	farWood       = 8
	farWoodRadius = 290.0
)

const newCaption = "drawn after a reload"

// gameFolder is a copy of skirmish's files, to edit as its author would.
type gameFolder struct {
	t       *testing.T
	dir     string
	version int
}

func copySkirmish(t *testing.T) *gameFolder {
	g := &gameFolder{t: t, dir: t.TempDir(), version: 1}
	must(t, os.CopyFS(g.dir, os.DirFS("../examples/skirmish")))
	g.replace("skirmish.sql", "-- @hz", "-- @version 1\n-- @hz")
	g.add("rules/chat.sql", chatLedger)
	g.add("rules/match.sql", headStart)
	return g
}

func (g *gameFolder) load() world.Game {
	game, err := gamefile.Load(filepath.Join(g.dir, "skirmish.sql"))
	must(g.t, err)
	return game
}

func (g *gameFolder) read(file string) string {
	text, err := os.ReadFile(filepath.Join(g.dir, file))
	must(g.t, err)
	return string(text)
}

func (g *gameFolder) write(file, text string) {
	must(g.t, os.WriteFile(filepath.Join(g.dir, file), []byte(text), 0o600))
}

func (g *gameFolder) add(file, text string) { g.write(file, g.read(file)+text) }

func (g *gameFolder) replace(file, old, with string) {
	text := g.read(file)
	testkit.Has(g.t, text, old)
	g.write(file, strings.Replace(text, old, with, 1))
}

func (g *gameFolder) turnPredictionOn() { g.replace("skirmish.sql", "-- @hz", "-- @predict\n-- @hz") }

func (g *gameFolder) changeDrawing() {
	g.add("draw/hud.sql", "-- @draw\nSELECT 'text' AS shape, '"+newCaption+"' AS text;\n")
}

func (g *gameFolder) changeRule() { g.replace("rules/movement.sql", "wading, 0.55", "wading, 0.7") }

// addColumn gives a component a column that a migration fills and a system writes.
func (g *gameFolder) addColumn() {
	const uses = `-- @migrate %[1]d
ALTER TABLE Body ADD COLUMN %[2]s INTEGER DEFAULT 0;
UPDATE Body SET %[2]s = 1000000;
-- @system count_%[2]s
UPDATE Body SET %[2]s = %[2]s + 1;
`
	column := fmt.Sprint("age", g.version)
	g.replace("rules/things.sql", "hurt_at REAL", column+" INTEGER DEFAULT 0, hurt_at REAL")
	g.add("rules/things.sql", fmt.Sprintf(uses, g.version, column))
	g.replace("skirmish.sql", fmt.Sprint("@version ", g.version), fmt.Sprint("@version ", g.version+1))
	g.version++
}

// repaint makes an image of noise, which takes a while to send.
func (g *gameFolder) repaint(name string) {
	noise := image.NewGray(image.Rect(0, 0, 192, 192))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix) // it never fails
	var file bytes.Buffer
	must(g.t, png.Encode(&file, noise))
	g.write("assets/"+name+".png", file.String())
}

// fighter is a member with a person at it, besides any bot.
type fighter struct {
	*member
	recording   string
	corruptions int
	wasCutOff   bool
	killed      bool
	draws       bool
	// stopPlaying returns once the person has stopped. Only then may the rest be read.
	stopPlaying         func()
	goodLines, badLines int
	frame               lockstep.Frame
	firstGroup          string
}

// withFiles gives a peer the files that a window would keep, and a recording.
func (b *battle) withFiles(name string, opts lockstep.Options) lockstep.Options {
	opts.Record, opts.Autosave, opts.CacheDir = b.path(name), b.TempDir(), b.TempDir()
	return opts
}

func (b *battle) enlist(m *member) *fighter {
	f := &fighter{member: m, recording: b.path(m.name)}
	b.fighters = append(b.fighters, f)
	return f
}

func (b *battle) survivors() []*fighter {
	return slices.DeleteFunc(slices.Clone(b.fighters), func(f *fighter) bool { return f.killed })
}

func (f *fighter) keepRemains(r *rig) {
	f.stopPlaying()
	f.killed = true
	f.recording = filepath.Join(r.copyOf(r.dir), filepath.Base(f.recording))
}

func (f *fighter) isCorrupt() bool {
	return f.ask(fmt.Sprint("SELECT r FROM Obstacle WHERE entity_id = ", farWood)) != fmt.Sprint(farWoodRadius)
}

// lastSnapshot is the tick of its latest reload or resync. It may have no log from before that.
func (f *fighter) lastSnapshot() (tick int64) {
	for _, e := range all[event.Event](f.peer) {
		switch e := e.(type) {
		case event.Reloaded:
			tick = e.Tick
		case event.Resynced:
			tick = e.Tick
		}
	}
	return tick
}

// startPlaying has a player chat. One who draws also keeps a group of units, and gives orders through the game's UI.
func (f *fighter) startPlaying(draws bool) {
	const turnEvery = 130 * time.Millisecond
	f.draws = draws
	if draws {
		f.use("army", "store1")
		f.firstGroup = f.group()
	}
	stop, stopped := make(chan struct{}), make(chan struct{})
	f.stopPlaying = sync.OnceFunc(func() {
		close(stop)
		<-stopped
	})
	f.t.Cleanup(f.stopPlaying)
	go func() {
		defer close(stopped)
		for turn := 1; ; turn++ {
			select {
			case <-stop:
				return
			case <-time.After(turnEvery):
				f.takeTurn(turn)
			}
		}
	}()
}

// takeTurn drops the errors of a session that has ended, which the test finds by itself.
func (f *fighter) takeTurn(turn int) {
	switch {
	case f.Status().Player == 0:
	case turn%7 == 0:
		_ = f.Send(world.Input{Action: "say", Data: "bad"})
		f.badLines++
	default:
		_ = f.Send(world.Input{Action: "say", Data: fmt.Sprint(f.goodLines)})
		f.goodLines++
	}
	if f.draws {
		f.Frame(&f.frame)
	}
	if f.draws && turn%10 == 0 {
		f.use("army", "command")
	}
}

// use gives actions to the game's UI, with the pointer on the middle bridge.
func (f *fighter) use(actions ...string) {
	for _, action := range actions {
		_ = f.Send(world.Input{Action: action, X: 1344, Y: 960})
	}
}

func (f *fighter) group() string { return f.ask("SELECT group_concat(id) FROM local.squad") }

// fates counts the lines that it was told were applied, and rejected.
func (f *fighter) fates() (applied, rejected int) {
	applied = len(slices.DeleteFunc(all[event.Applied](f.peer), func(e event.Applied) bool { return e.Action != "say" }))
	rejected = len(slices.DeleteFunc(all[event.Rejected](f.peer), func(e event.Rejected) bool { return e.Action != "say" }))
	return applied, rejected
}

func (f *fighter) awaitsInputs() bool {
	applied, rejected := f.fates()
	return applied+rejected < f.goodLines+f.badLines
}
