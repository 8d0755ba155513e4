package simulator_test

import (
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/proto"
)

func TestAHostSendsAnAssetAtMostOnceForEachSnapshot(t *testing.T) {
	s := newSimulation(t, 1, 60)
	ada := s.launch(0)
	s.runFor(time.Second)
	testkit.Equal(t, "assets sent to one who has the game", s.host.assetsSent, 0)

	ada.busyTill = s.now.Add(time.Second) // so the snapshot stays on its way
	s.reload(func(e *edition) { e.picture++ })
	s.runFor(0)
	r := s.host.node.Replica()
	sum := r.World.Game().Assets[0].Content.Sum()
	for range 5 {
		ada.link.Send(&proto.Want{Index: r.State.Index, Sums: [][32]byte{sum, sum, {7}}})
	}
	s.runFor(2 * time.Second)
	testkit.Equal(t, "assets sent in all", s.host.assetsSent, 1)
}
