package simulator_test

import (
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
)

// The sequencer's time for each megabyte of messages that it sends, with every player sending ten inputs a second.
func BenchmarkHostCostPerByteWith256PeersAgainst16(b *testing.B) {
	with := func(peers int) func() time.Duration {
		s := newSimulation(b, 1, 60)
		for key := range peers {
			s.newClient(identity{number: key})
		}
		s.runFor(time.Second)
		return func() time.Duration {
			s.host.worked, s.host.bytesSent = 0, 0
			for i := range 10 * peers {
				s.peers[1+i%peers].tap("")
				s.runFor(time.Second / time.Duration(10*peers))
			}
			return s.host.worked * 1e6 / time.Duration(s.host.bytesSent)
		}
	}
	testkit.Compare(b, 1e6, "byte", with(256), with(16))
}
