package proto

import (
	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/proto/internal/wire"
)

// Entry is one item of the log, as a pointer such as *Tick. Its index, a tick's number and a command's
// sequence number are not stored: each is one more than the one before.
type Entry interface {
	code(*wire.Coder)
	entryKind() uint8
}

// Key is a peer's Ed25519 public key.
type Key [32]byte

// Tick runs the next tick with the waiting inputs, and says what the host got.
type Tick struct {
	Hash uint64
}

// Act is a player's next command: an input, which waits for the next tick.
type Act struct {
	Player int
	Input  Input
}

// Join gives a player a seat, or gives it back.
type Join struct {
	Player int
	Name   string
	Key    Key
	// Run is random for each start of a client. A new one restarts its sequence numbers.
	Run uint64
}

// Leave disconnects a player.
type Leave struct {
	Player int
	Kicked bool
	Reason string
}

// SetClock states the whole clock, so that nothing toggles.
type SetClock struct {
	Cause Control
	// Player is the one whose next command this is, or 0.
	Player int
	// By names who set what Cause changed.
	By    string
	Clock Clock
}

// Refuse passes over a player's next commands.
type Refuse struct {
	Player int
	Count  int64
	Reason string
}

// Withdraw takes out the waiting inputs at the given places, in rising order.
type Withdraw struct {
	Places []int
	Reason string
}

// Postpone keeps a player's waiting inputs, from the place From on, out of the next tick. They wait for the one after.
type Postpone struct {
	Player int
	From   int
}

// Ban keeps a key out of the session or, if Lifted, lets it in again.
type Ban struct {
	Key Key
	// Name is what the peer was called.
	Name   string
	Lifted bool
}

// Move gives a connected peer the seat of a player who has left. Its sequence numbers go on.
type Move struct {
	// From is the seat that the key had, which then belongs to nobody; 0 if it had none.
	From, To int
	Name     string
	Key      Key
	Run      uint64
}

// Reload replaces the game by a .sql game of the same rules and the same assets, such as one that is drawn otherwise.
type Reload struct {
	File, Source string
}

// Upgrade puts the world under other rules, or gives its game other assets.
// The world and the game that follow it come as a snapshot.
type Upgrade struct {
	Hash uint64
}

// End is the last entry of a session that was ended on purpose.
type End struct{}

// Clock is the agreed state of the clock.
type Clock struct {
	Speed float64
	// Until is the last tick to run, if Stops.
	Until    int64
	Stops    bool
	PausedBy string
	// Empty marks a pause that ends by itself, when a player comes.
	Empty bool
	// NoMajority stops the ticks, whatever the rest says, while the host hears too few of its voters.
	NoMajority bool
	// Awaited is the number of players without whom no tick runs.
	Awaited int
	// Failure is why the next tick cannot run.
	Failure string
}

func (k *Clock) code(c *wire.Coder) {
	c.Float(&k.Speed, false)
	c.Require(clock.CheckSpeed(k.Speed) == nil, "the speed is out of range")
	c.Flags(&k.Stops, &k.Empty, &k.NoMajority)
	wire.Number(c, &k.Until, maxCount)
	wire.Bytes(c, &k.PausedBy, MaxNameBytes)
	wire.Number(c, &k.Awaited, MaxPeers)
	wire.Bytes(c, &k.Failure, MaxTextBytes)
}

func (e *Tick) code(c *wire.Coder) { c.Word(&e.Hash) }
func (*End) code(*wire.Coder)      {}

func (e *Act) code(c *wire.Coder) {
	wire.Number(c, &e.Player, MaxSeats)
	e.Input.code(c, InputPoint)
}

func (e *Join) code(c *wire.Coder) {
	wire.Number(c, &e.Player, MaxSeats)
	wire.Bytes(c, &e.Name, MaxNameBytes)
	c.Fixed(e.Key[:])
	c.Word(&e.Run)
}

func (e *Leave) code(c *wire.Coder) {
	wire.Number(c, &e.Player, MaxSeats)
	c.Flags(&e.Kicked)
	wire.Bytes(c, &e.Reason, MaxTextBytes)
}

func (e *SetClock) code(c *wire.Coder) {
	wire.Number(c, &e.Cause, Majority)
	wire.Number(c, &e.Player, MaxSeats)
	wire.Bytes(c, &e.By, MaxNameBytes)
	e.Clock.code(c)
}

func (e *Refuse) code(c *wire.Coder) {
	wire.Number(c, &e.Player, MaxSeats)
	wire.Number(c, &e.Count, maxCount)
	wire.Bytes(c, &e.Reason, MaxTextBytes)
}

func (e *Withdraw) code(c *wire.Coder) {
	wire.List(c, &e.Places, MaxWaiting, func(place *int, c *wire.Coder) { wire.Number(c, place, MaxWaiting) })
	wire.Bytes(c, &e.Reason, MaxTextBytes)
}

func (e *Postpone) code(c *wire.Coder) {
	wire.Number(c, &e.Player, MaxSeats)
	wire.Number(c, &e.From, MaxWaiting)
}

func (e *Ban) code(c *wire.Coder) {
	c.Fixed(e.Key[:])
	wire.Bytes(c, &e.Name, MaxNameBytes)
	c.Flags(&e.Lifted)
}

func (e *Move) code(c *wire.Coder) {
	wire.Number(c, &e.From, MaxSeats)
	wire.Number(c, &e.To, MaxSeats)
	wire.Bytes(c, &e.Name, MaxNameBytes)
	c.Fixed(e.Key[:])
	c.Word(&e.Run)
}

func (e *Reload) code(c *wire.Coder) {
	wire.Bytes(c, &e.File, MaxTextBytes)
	wire.Bytes(c, &e.Source, MaxHostBytes)
}

func (e *Upgrade) code(c *wire.Coder) { c.Word(&e.Hash) }

func (*Tick) entryKind() uint8     { return 0 }
func (*Act) entryKind() uint8      { return 1 }
func (*Join) entryKind() uint8     { return 2 }
func (*Leave) entryKind() uint8    { return 3 }
func (*SetClock) entryKind() uint8 { return 4 }
func (*Refuse) entryKind() uint8   { return 5 }
func (*Withdraw) entryKind() uint8 { return 6 }
func (*End) entryKind() uint8      { return 7 }
func (*Postpone) entryKind() uint8 { return 8 }
func (*Ban) entryKind() uint8      { return 9 }
func (*Move) entryKind() uint8     { return 10 }
func (*Reload) entryKind() uint8   { return 11 }
func (*Upgrade) entryKind() uint8  { return 12 }

func (*Charter) entryKind() uint8      { return 13 }
func (*Accession) entryKind() uint8    { return 14 }
func (*Announcement) entryKind() uint8 { return 15 }
func (*Enrolment) entryKind() uint8    { return 16 }
func (*Lineup) entryKind() uint8       { return 17 }
func (*Wish) entryKind() uint8         { return 18 }

// empty makes a value for the decoder to fill.
func empty[T any, P interface {
	*T
	code(*wire.Coder)
}]() coded {
	return P(new(T))
}

type coded interface{ code(*wire.Coder) }

var entryKinds = []func() coded{
	empty[Tick], empty[Act], empty[Join], empty[Leave], empty[SetClock], empty[Refuse], empty[Withdraw], empty[End],
	empty[Postpone], empty[Ban], empty[Move], empty[Reload], empty[Upgrade],
	empty[Charter], empty[Accession], empty[Announcement], empty[Enrolment], empty[Lineup], empty[Wish],
}

func appendKind(buffer []byte, kind uint8, value coded) []byte {
	c := wire.Writer(append(buffer, kind))
	value.code(c)
	return c.Data()
}

func readKind(c *wire.Coder, kinds []func() coded) coded {
	var kind uint8
	wire.Number(c, &kind, uint8(len(kinds)-1))
	value := kinds[kind]()
	value.code(c)
	return value
}

// AppendEntry encodes an entry.
func AppendEntry(buffer []byte, e Entry) []byte { return appendKind(buffer, e.entryKind(), e) }

// ReadEntry decodes the entry that data starts with. For a recording, use package stored, which knows every format.
func ReadEntry(data []byte) (e Entry, rest []byte, err error) {
	c := wire.Reader(data)
	e = readKind(c, entryKinds).(Entry)
	return e, c.Data(), c.Err()
}
