package lockstep

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gamelookup"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// The failures that errors.Is tells apart. A fault in a game is a [*world.Error].
var (
	// ErrBadInvite is text that is no invite.
	ErrBadInvite = transport.ErrBadInvite
	// ErrUnreachable is a host that never answered.
	ErrUnreachable = replication.ErrUnreachable
	// ErrRefused is a host that would not let this peer in, or put it out. The text says why.
	ErrRefused = replication.ErrRefused
	// ErrHostLost is a host that fell silent for good.
	ErrHostLost = replication.ErrHostLost
	// ErrOtherRules is a host or a recording with another game, or another version of it.
	ErrOtherRules = gamelookup.ErrOtherGame
	// ErrDesync is a peer that went out of step too often, or a recording that does not reproduce.
	ErrDesync = replica.ErrDesync
	// ErrBadRecording is a file that is foreign, damaged, too new or out of reach.
	ErrBadRecording = record.ErrUnreadable
	// ErrEnded is a call on a session that is over.
	ErrEnded = errors.New("the session has ended")
)

// Control says who may set the clock. Spectators never may.
type Control uint8

// The policies.
const (
	// Anyone lets every player and the host set the clock.
	Anyone = Control(replication.Anyone)
	// HostOnly lets nobody else.
	HostOnly = Control(replication.HostOnly)
	// Slowest runs at the lowest speed that anyone present has asked for, and
	// stays paused until all who paused have resumed.
	Slowest = Control(replication.Slowest)
)

var controlsByName = map[string]Control{"anyone": Anyone, "host": HostOnly, "slowest": Slowest}

func (o Options) controlFor(game world.Game) Control {
	if o.OverrideControl {
		return o.Control
	}
	return cmp.Or(o.Control, controlsByName[game.Control])
}

const (
	defaultMaxPlayers   = 256
	defaultHistoryBytes = 256 << 20
	defaultHostTimeout  = time.Minute
	reachWithin         = 10 * time.Second
)

// Options configure a peer. The zero value plays, keeps no file and, as a host, does not listen.
type Options struct {
	// Name is what others see. The host makes it unique.
	Name string
	// Spectate takes no seat. A host that spectates still sets the clock.
	Spectate bool
	// Bot lets the game's bots play for this peer.
	Bot bool
	// NoPredict draws only ticks that have really run, whatever [world.Game.Predict] says.
	NoPredict bool
	// KeyFile keeps this peer's key, and is made if missing. With it a restarted
	// client gets its seat back, and a host's invite outlives a restart.
	KeyFile string
	// Record is a new file to record the session in.
	Record string
	// Debug gives an [event.Print] for each line that the game prints. A host also tries
	// the game's assertions after each tick, and pauses on one that fails.
	Debug bool
	// DumpDir is where desync dumps go. The default is the temporary folder.
	DumpDir string
	// OnEvent is called for each event, in order, on a goroutine of its own, from
	// before Host or Join returns. It may use the session, but not Close, End or Wait.
	OnEvent func(event.Event)
	// Limits bound the game. A client allows four times as much, since the host judges.
	Limits world.Limits
	// Games are looked through when Join, or Host with Resume or a State that has a session,
	// is given the zero Game. A .sql game need not be among them: it comes with the session.
	Games []world.Game
	// Conn, if set, is used instead of a new UDP socket, and closed with the session.
	Conn net.PacketConn

	// CacheDir is a folder in which a client keeps up to 1 GiB of the assets that hosts have sent it. Empty means none.
	CacheDir string
	// HostTimeout is how long a client tries to get a lost host back. The default is a minute.
	HostTimeout time.Duration
	// AwaitTakeover has a client wait past HostTimeout while it could take over. It is for a program that asks its user.
	AwaitTakeover bool

	// The rest is for a host.

	// Listen is a UDP address such as ":7777".
	Listen string
	// PublicAddr is the HOST:PORT that the invite names in place of this machine's own addresses, as for a container
	// or a forwarded port. Without a port, it has the one that the host listens on.
	PublicAddr string
	// Succession lets the session outlive this host: when it quits or is lost, a player takes over.
	// Every player then listens, and the log holds the addresses of those who are first in line.
	Succession bool
	// Open admits clients that give only the address.
	Open bool
	// OpenToLAN does so only for those on a network that this machine is on itself.
	OpenToLAN bool
	// Relay is the HOST:PORT of a relay through which the host can be reached too, and RelaySecret is that relay's secret.
	Relay, RelaySecret string
	// MapPort asks the router, by UPnP or NAT-PMP, to forward the host's port while the session lasts.
	MapPort bool
	// LAN announces the session on the local network. That never gives away its invite.
	LAN bool
	// Resume is a recording or a save to go on from, paused, with its seed and seats.
	// Damage in it is passed over as far as can be, with a notice. A game of the same name
	// and a higher version upgrades its world, as it does that of State.
	Resume string
	// At, if set, is the tick of Resume to go on from, instead of its last.
	At *int64
	// State is a folder that keeps the session, and the key unless KeyFile is set. If it already
	// has a session, the host goes on from that, with the clock as it was: Resume, Seed, Paused and
	// Speed then have no effect. If Record exists, a number is added to its name.
	// If the end of the session cannot be saved, that is the error of [Session.Wait].
	State string
	// Autosave is a folder in which a host without State makes a new state folder, as [event.Saving]
	// tells. The oldest there are deleted. A failure to save is only an [event.Error].
	// A client does so from when it becomes the host.
	Autosave string
	Seed     uint64
	// Wait holds the first tick until that many players have the world.
	// 0 means the game's MinPlayers, and less than 0 nobody.
	Wait int
	// MaxPlayers defaults to the game's, or else to 256.
	MaxPlayers int
	Paused     bool
	// PauseWhenEmpty stops the clock while no player is there.
	PauseWhenEmpty bool
	// Fair delays the inputs of the host's own player and bots by the other players' median round trip, up to a second.
	Fair bool
	// Speed defaults to 1.
	Speed float64
	// Ticks, if set, ends the session after that tick.
	Ticks int64
	// Control defaults to the game's. To choose Anyone over that, also set OverrideControl.
	Control         Control
	OverrideControl bool
	// HistoryBytes bounds the past worlds kept to explain a desync. The default is 256 MiB.
	HistoryBytes int64
}

func (o Options) check() error {
	switch {
	case len(o.Name) > proto.MaxNameBytes:
		return fmt.Errorf("a name of %d bytes is too long: the limit is %d", len(o.Name), proto.MaxNameBytes)
	case o.MaxPlayers < 0 || o.MaxPlayers > proto.MaxPlayers:
		return fmt.Errorf("a limit of %d players is out of range: use 1 to %d", o.MaxPlayers, proto.MaxPlayers)
	case o.Ticks < 0:
		return fmt.Errorf("%d ticks is out of range: use 1 or more", o.Ticks)
	case o.At != nil && o.Resume == "":
		return errors.New("a tick to go on from needs a file to resume")
	case o.Control > Slowest:
		return fmt.Errorf("unknown control policy %d", o.Control)
	case o.HostTimeout < 0 || o.HistoryBytes < 0:
		return errors.New("a timeout or a size cannot be negative")
	}
	return clock.CheckSpeed(cmp.Or(o.Speed, 1))
}

func (o Options) nodeConfig(id transport.Identity, hosts bool) replication.Config {
	cfg := replication.Config{
		Name: o.Name, Spectate: o.Spectate, Run: randomID(), Key: id.Key(), Secret: id.Secret(), Limits: o.Limits,
		GiveUpAfter: o.hostTimeout(), AwaitTakeover: o.AwaitTakeover, Debug: o.Debug, Start: time.Now(), Clock: time.Now,
		Checkpoints: o.Record != "" || o.State != "" || o.Autosave != "",
	}
	if !hosts || o.listens() || o.Debug {
		cfg.HistoryBytes = cmp.Or(o.HistoryBytes, defaultHistoryBytes)
	}
	return cfg
}

func (o Options) listens() bool { return o.Conn != nil || o.Listen != "" }

func (o Options) hostTimeout() time.Duration { return cmp.Or(o.HostTimeout, defaultHostTimeout) }

// randomID is never 0, which stands for none.
func randomID() uint64 { return rand.Uint64() | 1 }

// games lists what a peer may play, and whether it may play nothing else. Their assets are read, so that no host need send those.
func (o Options) games(game world.Game) (known []world.Game, strict bool, err error) {
	if game.Name != "" {
		game, err = game.ReadAssets()
		return []world.Game{game}, true, err
	}
	for _, game := range o.Games {
		known = append(known, gamelookup.WithAssets(game))
	}
	return known, false, nil
}
