package proto

import "github.com/tickbase/tickbase/proto/internal/wire"

// Purpose is what a transfer is for.
type Purpose uint8

// The purposes.
const (
	// Snapshot is the host's State, Game and World, to go on from.
	Snapshot Purpose = iota
	// Evidence is the host's Tables and World of a desynced Tick. Either is
	// empty if the host's history has lost it.
	Evidence
	// Testimony is the client's World of that Tick, XORed with the host's so that it compresses to little.
	Testimony
	// Assets answers a [Want]. Its Game lists assets and nothing else, and their files take the place of the World.
	Assets
)

// Transfer is a world on its way between peers.
type Transfer struct {
	Purpose Purpose
	State   []byte
	Game    Offer
	Tick    int64
	Tables  []TableHash
	// HostSuspected means that most clients differed from the host on this tick.
	HostSuspected bool
	World         []byte
}

func (t *Transfer) code(c *wire.Coder) {
	wire.Number(c, &t.Purpose, Assets)
	wire.Bytes(c, &t.State, MaxStateBytes)
	wire.Number(c, &t.Tick, maxCount)
	codeTables(c, &t.Tables)
	c.Flags(&t.HostSuspected)
	t.Game.code(c)
}

// Head encodes all of the transfer but its World, which follows it.
func (t *Transfer) Head() []byte {
	c := wire.Writer(nil)
	t.code(c)
	return c.Data()
}

// DecodeTransfer reads a head and the world after it. The result points into data.
func DecodeTransfer(data []byte) (*Transfer, error) {
	t, c := &Transfer{}, wire.Reader(data)
	t.code(c)
	t.World = c.Data()
	return t, c.Err()
}

// MaxAnswerBytes bounds the world in the [Testimony] that answers this [Evidence].
// A client whose world is larger sends none.
func (t *Transfer) MaxAnswerBytes() int { return MaxTestimonyBytes(len(t.World)) }

// MaxTestimonyBytes is [Transfer.MaxAnswerBytes] for evidence whose world has that size.
func MaxTestimonyBytes(evidenceBytes int) int { return 2*evidenceBytes + 4<<20 }
