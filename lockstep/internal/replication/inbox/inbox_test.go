package inbox

import (
	"fmt"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/proto"
)

// deliver adds the ticks from first to last, each with its index for a hash, and lists those that are news.
func deliver(t *testing.T, in *Inbox, first, last int64, reliable bool) string {
	log := &proto.Log{First: first}
	for index := first; index <= last; index++ {
		log.Entries = proto.AppendEntry(log.Entries, &proto.Tick{Hash: uint64(index)})
	}
	var arrived []uint64
	testkit.Must(t, in.Add(log, reliable, func(e proto.Entry) { arrived = append(arrived, e.(*proto.Tick).Hash) }))
	return fmt.Sprint(arrived)
}

func TestEachEntryArrivesOnceAndInOrder(t *testing.T) {
	in := From(5)
	testkit.Equal(t, "ahead of a lost datagram", deliver(t, &in, 7, 8, false), "[]")
	testkit.Equal(t, "once the gap is filled", deliver(t, &in, 4, 6, false), "[5 6 7 8]")
	testkit.Equal(t, "again on the stream", deliver(t, &in, 5, 9, true), "[9]")
	testkit.Equal(t, "ticks", in.Ticks(), 5)
}

func TestAGapOnTheStreamDropsAllBeforeIt(t *testing.T) {
	in := From(5)
	deliver(t, &in, 5, 6, true)
	testkit.Equal(t, "after the gap", deliver(t, &in, 20, 20, true), "[20]")
	testkit.Equal(t, "the first", in.First(), 20)
	testkit.Equal(t, "ticks", in.Ticks(), 1)
}
