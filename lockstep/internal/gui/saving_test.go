package gui

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
)

func TestAResumeShowsItsProgress(t *testing.T) {
	r := sessionRig(t, func(ctx context.Context, onEvent func(event.Event)) (*lockstep.Session, error) {
		onEvent(event.Resuming{First: 600, Tick: 900, Last: 3100})
		<-ctx.Done()
		return nil, ctx.Err()
	})
	r.untilShown("Resuming", "tick 900 of 3,100")
}

func TestAHostSaysWhereItSavesInTheHelpAndAtTheEnd(t *testing.T) {
	root := t.TempDir()
	r := hostRig(t, diaryGame, lockstep.Options{Autosave: root})
	r.untilShown("saves by itself")
	testkit.Equal(t, "the folder's parent", filepath.Dir(r.news.Read().SavedIn), root)
	r.tap(ebiten.KeyF1)
	r.untilShown("Controls", "To go on later")
	r.tap(ebiten.KeyF1)
	testkit.Must(t, r.scene.Live.Session.Close())
	r.untilShown("The session has ended", "To go on later")
}
