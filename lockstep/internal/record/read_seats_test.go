package record_test

import (
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/proto"
)

func TestSeatsIncludeThoseTakenAfterTheLastSnapshot(t *testing.T) {
	s := newSession(t)
	s.recorder.Snapshot(s.host.Checkpoint(), false)
	s.log(&proto.Join{Player: 1, Name: "ada", Key: proto.Key{1}, Run: 1})
	s.play(3)
	s.recorder.Snapshot(s.host.Checkpoint(), true)
	s.play(3)
	s.log(&proto.Join{Player: 2, Name: "bob", Key: proto.Key{2}, Run: 2})
	s.play(3)
	s.recorder.Close()
	seats, err := s.open().Seats()
	testkit.Must(t, err)
	testkit.Equal(t, "seats", len(seats), 2)
	testkit.Equal(t, "the keys", [2]proto.Key{seats[0].Key, seats[1].Key}, [2]proto.Key{{1}, {2}})
}
