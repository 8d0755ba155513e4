package proto

import (
	"math"
	"net/netip"
	"time"

	"github.com/tickbase/tickbase/proto/internal/wire"
)

// Message is something that one peer tells another.
type Message interface {
	code(*wire.Coder)
	messageKind() uint8
}

// Secret is the part of an invite that lets a client in.
type Secret [16]byte

// Hello is a client's first message.
type Hello struct {
	// Version comes first in every version. If it is another, nothing else is read.
	Version  int
	Secret   Secret
	Name     string
	Run      uint64
	Spectate bool
	SQLite   string
	// Game is the digest of the identity that the client has already accepted, or 0.
	Game uint64
	// Epoch is that of the last Welcome since this client started, or 0.
	Epoch uint64
	// InStep means that it needs no snapshot, only the log from Index on.
	InStep bool
	Index  int64
	// Term is that of its log at Index, and Seated is as the last [Lineage] that had one gave it.
	Term   Term
	Seated Position
}

// Offer tells a client which game is played. Source is set for a .sql game.
type Offer struct {
	Name, Identity, File, Source string
	// Assets lists those of a .sql game, one to a line, with their sizes and sums.
	Assets string
}

// Want asks for the assets that a client lacks for the snapshot at an index of the log.
type Want struct {
	Index int64
	Sums  [][32]byte
}

// Addresses are where the sender may be found. A client whose invite has a relay sends its own, and the host answers.
type Addresses struct {
	Direct []netip.AddrPort
	// Relayed is the sender's port on the relay, or 0.
	Relayed uint16
}

// Accept says that the client has the offered game.
type Accept struct{}

// Welcome admits a client.
type Welcome struct {
	Epoch  uint64
	Player int
	Name   string
	// Mark is the sequence number of the last command that the log holds from this start of the client.
	Mark int64
	// Host is the host's name.
	Host string
	// Resumes means that the log goes on from where the hello said, and no snapshot comes.
	Resumes bool
	// Lineage is nil unless the session outlives its host.
	Lineage *Lineage
}

// Reason is why a connection ends.
type Reason uint8

// The reasons.
const (
	Quit Reason = iota
	OtherVersion
	NoInvite
	WrongInvite
	OtherGame
	Full
	Kicked
	Replaced
	Malformed
	TooSlow
	Desynced
	Over
	// Unwelcome is a player whose join fails in the game.
	Unwelcome
	// RanAway is a player whose inputs broke a limit too often.
	RanAway
	// NotHosting comes from a peer that is not the host, or no longer is. A [Stance] before it says what it knows.
	NotHosting
)

// Goodbye is either side's last message. Its encoding is the same in every version.
type Goodbye struct {
	Reason Reason
	Text   string
}

// Log carries encoded entries, from index First on.
type Log struct {
	First   int64
	Entries []byte
}

// Commands carries a player's commands, from sequence number First on.
type Commands struct {
	First int64
	List  []Command
}

// Report is a client's progress, and its sign of life.
type Report struct {
	// Received and Applied count entries.
	Received, Applied int64
	// Tick is the last tick verified, and Hash the client's own hash of it.
	Tick int64
	Hash uint64
	// TickCost is how long a tick takes the client.
	TickCost time.Duration
	// Loaded counts the bytes of transfers that have arrived on this connection.
	Loaded int64
	// InStep is false while the client has no world to go on from.
	InStep bool
	// Echo is the latest Stamp of a pulse.
	Echo time.Duration
}

// Pulse is the host's sign of life.
type Pulse struct {
	Tick        int64
	Mark        int64
	ActualSpeed float64
	LimitedBy   string
	// Busy means that the host is in the middle of long work. Such a pulse tells nothing else but its Stamp.
	Busy bool

	// The rest is for a session that outlives its host. Stamp is the time by the host's clock.
	Stamp time.Duration
	// Safe counts the entries that a majority has applied, and so no election undoes.
	Safe int64
	// Summons asks every client to call the successors, since the host is about to hand over.
	Summons bool
}

// PulsedLog is both in one datagram.
type PulsedLog struct {
	Log   Log
	Pulse Pulse
}

// Roster lists the peers.
type Roster struct {
	Peers []Peer
}

// Peer is how the host sees one peer.
type Peer struct {
	Name             string
	Player           int
	RoundTrip        time.Duration
	Loss             float64
	Verified, Behind int64
	Silent, Loading  bool
	Relayed          bool
}

// TableHash is the hash of one table's rows.
type TableHash struct {
	Name string
	Hash uint64
}

// Desync says that a client's tick went otherwise than the host's.
type Desync struct {
	Tick int64
	// Failed means that the tick did not run, so Tables are those of the tick before.
	Failed bool
	Tables []TableHash
}

func (m *Hello) code(c *wire.Coder) {
	wire.Number(c, &m.Version, maxCount)
	if m.Version != Version {
		if c.Reading() {
			c.Fixed(make([]byte, len(c.Data())))
		}
		return
	}
	c.Fixed(m.Secret[:])
	wire.Bytes(c, &m.Name, MaxNameBytes)
	c.Word(&m.Run)
	c.Flags(&m.Spectate, &m.InStep)
	wire.Bytes(c, &m.SQLite, MaxNameBytes)
	c.Word(&m.Game)
	c.Word(&m.Epoch)
	wire.Number(c, &m.Index, maxCount)
	m.Term.code(c)
	m.Seated.code(c)
}

func (m *Offer) code(c *wire.Coder) {
	wire.Bytes(c, &m.Name, MaxNameBytes)
	wire.Bytes(c, &m.Identity, MaxHostBytes)
	wire.Bytes(c, &m.File, MaxTextBytes)
	wire.Bytes(c, &m.Source, MaxHostBytes)
	wire.Bytes(c, &m.Assets, MaxHostBytes)
}

func (m *Want) code(c *wire.Coder) {
	wire.Number(c, &m.Index, maxCount)
	wire.List(c, &m.Sums, maxWanted, func(sum *[32]byte, c *wire.Coder) { c.Fixed(sum[:]) })
}

func (m *Addresses) code(c *wire.Coder) {
	wire.List(c, &m.Direct, MaxAddresses, func(addr *netip.AddrPort, c *wire.Coder) {
		ip, port := addr.Addr().As16(), addr.Port()
		c.Fixed(ip[:])
		wire.Number(c, &port, math.MaxUint16)
		if c.Reading() {
			*addr = netip.AddrPortFrom(netip.AddrFrom16(ip).Unmap(), port)
		}
	})
	wire.Number(c, &m.Relayed, math.MaxUint16)
}

func (*Accept) code(*wire.Coder) {}

func (m *Welcome) code(c *wire.Coder) {
	c.Word(&m.Epoch)
	wire.Number(c, &m.Player, MaxSeats)
	wire.Bytes(c, &m.Name, MaxNameBytes)
	wire.Number(c, &m.Mark, maxCount)
	wire.Bytes(c, &m.Host, MaxNameBytes)
	hasLineage := m.Lineage != nil
	c.Flags(&m.Resumes, &hasLineage)
	if hasLineage && c.Reading() {
		m.Lineage = &Lineage{}
	}
	if hasLineage {
		m.Lineage.code(c)
	}
}

func (m *Goodbye) code(c *wire.Coder) {
	wire.Number(c, &m.Reason, 127)
	wire.Bytes(c, &m.Text, MaxTextBytes)
}

func (m *Log) code(c *wire.Coder) {
	wire.Number(c, &m.First, maxCount)
	wire.Bytes(c, &m.Entries, MaxHostBytes)
}

func (m *Commands) code(c *wire.Coder) {
	wire.Number(c, &m.First, maxCount)
	wire.List(c, &m.List, MaxCommands, (*Command).code)
}

func (m *Report) code(c *wire.Coder) {
	for _, n := range []*int64{&m.Received, &m.Applied, &m.Tick, &m.Loaded} {
		wire.Number(c, n, maxCount)
	}
	c.Word(&m.Hash)
	wire.Number(c, &m.TickCost, time.Hour)
	c.Flags(&m.InStep)
	wire.Number(c, &m.Echo, maxCount)
}

func (m *Pulse) code(c *wire.Coder) {
	wire.Number(c, &m.Tick, maxCount)
	wire.Number(c, &m.Mark, maxCount)
	c.Float(&m.ActualSpeed, true)
	wire.Bytes(c, &m.LimitedBy, MaxNameBytes)
	c.Flags(&m.Busy, &m.Summons)
	wire.Number(c, &m.Stamp, maxCount)
	wire.Number(c, &m.Safe, maxCount)
}

func (m *PulsedLog) code(c *wire.Coder) {
	m.Log.code(c)
	m.Pulse.code(c)
}

func (m *Roster) code(c *wire.Coder) {
	wire.List(c, &m.Peers, MaxPeers+1, func(p *Peer, c *wire.Coder) {
		wire.Bytes(c, &p.Name, MaxNameBytes)
		wire.Number(c, &p.Player, MaxSeats)
		wire.Number(c, &p.RoundTrip, time.Hour)
		c.Float(&p.Loss, true)
		wire.Number(c, &p.Verified, maxCount)
		wire.Number(c, &p.Behind, maxCount)
		c.Flags(&p.Silent, &p.Loading, &p.Relayed)
	})
}

func (m *Desync) code(c *wire.Coder) {
	wire.Number(c, &m.Tick, maxCount)
	c.Flags(&m.Failed)
	codeTables(c, &m.Tables)
}

func codeTables(c *wire.Coder, tables *[]TableHash) {
	wire.List(c, tables, MaxTables, func(t *TableHash, c *wire.Coder) {
		wire.Bytes(c, &t.Name, MaxNameBytes)
		c.Word(&t.Hash)
	})
}

func (*Hello) messageKind() uint8     { return 0 }
func (*Goodbye) messageKind() uint8   { return 1 }
func (*Offer) messageKind() uint8     { return 2 }
func (*Accept) messageKind() uint8    { return 3 }
func (*Welcome) messageKind() uint8   { return 4 }
func (*Log) messageKind() uint8       { return 5 }
func (*Commands) messageKind() uint8  { return 6 }
func (*Report) messageKind() uint8    { return 7 }
func (*Pulse) messageKind() uint8     { return 8 }
func (*Roster) messageKind() uint8    { return 9 }
func (*Desync) messageKind() uint8    { return 10 }
func (*Want) messageKind() uint8      { return 11 }
func (*Addresses) messageKind() uint8 { return 12 }

func (*Stance) messageKind() uint8      { return 13 }
func (*Whereabouts) messageKind() uint8 { return 14 }
func (*PulsedLog) messageKind() uint8   { return 15 }

var messageKinds = []func() coded{
	empty[Hello], empty[Goodbye], empty[Offer], empty[Accept], empty[Welcome], empty[Log],
	empty[Commands], empty[Report], empty[Pulse], empty[Roster], empty[Desync], empty[Want], empty[Addresses],
	empty[Stance], empty[Whereabouts], empty[PulsedLog],
}

// Encode returns a message's bytes. On a stream, their number goes first, as a varint.
// For a message that [EncodeChecked] refuses, it returns bytes that [Decode] refuses too.
func Encode(m Message) []byte { return appendKind(nil, m.messageKind(), m) }

// EncodeChecked is [Encode], with an error for a list that is longer than its limit.
func EncodeChecked(m Message) ([]byte, error) {
	c := wire.Writer([]byte{m.messageKind()})
	m.code(c)
	return c.Data(), c.Err()
}

// Decode reads one whole message, which may point into data.
func Decode(data []byte) (Message, error) {
	c := wire.Reader(data)
	m := readKind(c, messageKinds).(Message)
	return m, c.End()
}
