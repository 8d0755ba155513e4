package printer

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/event"
)

func TestEveryEventHasItsWords(t *testing.T) {
	worded := map[string]bool{}
	for _, e := range []event.Event{
		Listening{}, event.Loading{}, event.Resuming{}, event.Saving{}, event.Ready{}, event.Joined{}, event.Left{},
		event.Paused{}, event.Resumed{}, event.Speed{}, event.Applied{}, event.Rejected{}, event.Status{}, event.Desync{},
		event.Resynced{}, event.Reconnected{}, event.Notice{}, event.Error{}, event.Ended{}, event.Reloaded{}, event.Print{},
		event.Found{}, event.HostChanged{},
	} {
		worded[reflect.TypeOf(e).Name()] = describe(e)[0] != e.Kind()
	}
	// The source tells of an event that the list lacks.
	files, err := filepath.Glob("../../../event/*.go")
	testkit.Must(t, err)
	kindMethod, declared := regexp.MustCompile(`(\w+)\) Kind\(\) string`), 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		testkit.Must(t, err)
		for _, match := range kindMethod.FindAllStringSubmatch(string(source), -1) {
			declared++
			testkit.Equal(t, match[1]+" is listed here, and has words", worded[match[1]], true)
		}
	}
	testkit.Equal(t, "events in the source", declared, len(worded))
}

func TestTheStatusTellsOfPredictionAndOfAFairDelay(t *testing.T) {
	status := event.Status{Prediction: event.Prediction{Reach: 3, Shortened: true, Error: 2.5}, FairDelay: 80 * time.Millisecond}
	testkit.Has(t, describeClock(status), "a reach of 3 and an error of 2.5 (shortened)", "own inputs wait 80ms")
}
