package panels

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

func TestAValueIsShortAndShowsItsType(t *testing.T) {
	for want, value := range map[string]any{
		"NULL": nil, "3": int64(3), "3.0": 3.0, "0.3333333": 1.0 / 3, "'it''s'": "it's", "blob of 2 bytes": []byte{1, 2},
		"'" + strings.Repeat("x", maxValueBytes) + "'": strings.Repeat("x", 1000),
	} {
		testkit.Equal(t, "text", valueText(value), want)
	}
}

func TestTheLastRowsOutliveTheSession(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, err := world.New(t.Context(), world.Game{Name: "g", Setup: "INSERT INTO entity(id) VALUES (7)"}, world.Options{})
		testkit.Must(t, err)
		defer w.Close()
		errEnded, endsAt := errors.New("ended"), time.Now().Add(time.Second)
		view := func(ctx context.Context, read func(*world.View) error) error {
			if time.Now().After(endsAt) {
				return errEnded
			}
			return w.View(ctx, read)
		}
		in := newInspector()
		go in.run(t.Context(), view, errEnded)
		in.pick(&world.Shape{ID: 7})
		time.Sleep(2 * time.Second)
		testkit.Must(t, in.latest().err)
		testkit.Equal(t, "the first line", in.latest().lines[0].name, "entity")

		in.pick(&world.Shape{ID: 8})
		synctest.Wait()
		testkit.Equal(t, "another entity's error", in.latest().err, errEnded)
	})
}

func TestTheInspectorShowsComponents(t *testing.T) {
	const setup = `CREATE VIRTUAL TABLE Soldier USING component(hp REAL DEFAULT 60);
		INSERT INTO entity(id) VALUES (7); INSERT INTO Soldier(entity_id) VALUES (7)`
	w, err := world.New(t.Context(), world.Game{Name: "g", Setup: setup}, world.Options{})
	testkit.Must(t, err)
	defer w.Close()
	testkit.Must(t, w.View(t.Context(), func(v *world.View) error {
		lines, err := readEntity(v, 7)
		testkit.Has(t, fmt.Sprint(lines), "{Soldier  true} {hp 60.0 false}")
		return err
	}))
}
