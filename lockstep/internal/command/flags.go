package command

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/internal/command/metrics"
	"github.com/tickbase/tickbase/lockstep/internal/statedir"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

const (
	// MaxBots is the most that a host can have.
	MaxBots = 64
	// explicitZero asks for none in an option where 0 means the default.
	explicitZero = -1
	// RelaySecretVariable holds a relay's secret, since anyone on a machine can read a flag.
	RelaySecretVariable = "TICKBASE_RELAY_SECRET"
)

// PeerFlags are those of every peer.
type PeerFlags struct {
	Game    string        `placeholder:"GAME" help:"A .sql file, or one of: ${games}."`
	Key     string        `placeholder:"FILE" help:"Keep this peer's key here, so that its seat or its invite outlives a restart."`
	Record  string        `placeholder:"FILE" help:"Record the session in a new file."`
	DumpDir string        `placeholder:"DIR" default:"." help:"Write desync dumps here (default: the current folder)."`
	Watch   time.Duration `placeholder:"D" help:"Print the status this often, as in 2s."`
	Debug   bool          `help:"Show what the game prints, pause a host on a failed assertion, and allow the console's corrupt."`
	limitFlags
}

// Options checks the flags, and returns the options that they set.
func (f PeerFlags) Options() (lockstep.Options, error) {
	limits, err := f.limits()
	opts := lockstep.Options{KeyFile: f.Key, Record: f.Record, DumpDir: f.DumpDir, Debug: f.Debug, Limits: limits}
	return opts, cmp.Or(err, Within("--watch", &f.Watch, 0, 24*time.Hour))
}

type limitFlags struct {
	MaxSteps    int64         `group:"Limits" placeholder:"N" help:"SQL steps in one tick (default 300000000)."`
	MaxTickTime time.Duration `group:"Limits" placeholder:"D" help:"Time for one tick (default 5s)."`
	MaxWorldMB  int64         `group:"Limits" name:"max-world-mb" placeholder:"N" help:"Size of the world in MiB (default 256)."`
}

// limits returns the world's limits. It also bounds SQLite's memory in this process, with room for a few copies of the world.
func (f limitFlags) limits() (world.Limits, error) {
	limits := world.Limits{TickSteps: f.MaxSteps, TickTime: f.MaxTickTime, WorldBytes: f.MaxWorldMB << 20}
	world.LimitMemory(8*limits.WithDefaults().WorldBytes + 1<<30)
	return limits, cmp.Or(
		Within("--max-steps", &f.MaxSteps, 0, 1e15),
		Within("--max-tick-time", &f.MaxTickTime, 0, 24*time.Hour),
		Within("--max-world-mb", &f.MaxWorldMB, 0, 1<<20),
	)
}

type metricsFlags struct {
	Metrics string `placeholder:"ADDR" help:"Serve /metrics, for Prometheus, and /healthz on this TCP address, as in 127.0.0.1:9464."`
}

// openMetrics returns nil without the flag.
func (f metricsFlags) openMetrics() (*metrics.Pages, error) {
	if f.Metrics == "" {
		return nil, nil
	}
	pages, err := metrics.Listen(f.Metrics)
	if err != nil {
		return nil, fmt.Errorf("--metrics: %w; give another address, such as 127.0.0.1:9464, or port 0 for any free one", err)
	}
	return pages, nil
}

// HostFlags are those of a peer that hosts. All are zero unless given.
type HostFlags struct {
	Listen         string   `placeholder:"ADDR" help:"Listen on this UDP address (default :7777)."`
	PublicAddr     *string  `placeholder:"HOST[:PORT]" help:"Put this address in the invite, such as your router's public IP."`
	Seed           *uint64  `placeholder:"N" help:"Seed all randomness (default: a new seed)."`
	Wait           *int     `placeholder:"N" help:"Hold tick 1 until N players have joined (default 1, or the game's least)."`
	MaxPlayers     *int     `placeholder:"N" help:"Admit at most N players (default 256, or the game's most)."`
	Paused         bool     `help:"Start paused."`
	Speed          *float64 `placeholder:"X" help:"Start at this speed, from 0.1 to 64 (default 1)."`
	Ticks          *int64   `placeholder:"N" help:"End the session after tick N."`
	Control        *string  `enum:"anyone,host,slowest" placeholder:"WHO" help:"Who sets the clock: anyone (most games), host or slowest."`
	Open           bool     `help:"Let in clients that have only the address."`
	Relay          string   `placeholder:"HOST:PORT" help:"Be reachable through this relay too. Its secret is in TICKBASE_RELAY_SECRET."`
	MapPort        bool     `help:"Ask the router to forward the port, by UPnP or NAT-PMP."`
	LAN            bool     `name:"lan" help:"Announce the session on the local network."`
	Resume         string   `placeholder:"FILE" help:"Go on, paused, from a recording or a save."`
	At             *int64   `placeholder:"TICK" help:"With --resume, go on from this tick instead of the last."`
	State          *string  `placeholder:"DIR" help:"Keep the key and the session here, and go on from them after any stop."`
	Succession     bool     `help:"Let a player take over when this host quits or is lost."`
	Reload         bool     `help:"Reload the game whenever one of its files is saved."`
	PauseWhenEmpty bool     `help:"Stop the clock while no player is there."`
	Fair           bool     `help:"Delay the inputs of the host's own player and bots by the others' median round trip."`
	Bots           int      `placeholder:"N" help:"Have N bots join over QUIC."`
}

// Check refuses values that are out of range, and flags that do not go together.
func (f HostFlags) Check() error {
	if f.Resume != "" && f.Seed != nil {
		return errors.New("--resume takes the seed from its file: leave out --seed")
	}
	if f.State != nil && *f.State == "" {
		return errors.New("--state needs a folder, and got an empty name: is a variable unset?")
	}
	if f.PublicAddr != nil && *f.PublicAddr == "" {
		return errors.New("--public-addr needs an address, and got an empty one: is a variable unset?")
	}
	if f.At != nil && f.Resume == "" && f.hasKeptWorld() {
		const text = "--at does not rewind a state folder: roll back into a new one, with --resume %s --at %d --state NEW"
		return fmt.Errorf(text, statedir.Newest(*f.State), *f.At)
	}
	if f.At != nil && f.Resume == "" {
		return errors.New("--at names a tick of the file that --resume names: give both")
	}
	return cmp.Or(
		Within("--at", f.At, 0, 1e18),
		Within("--wait", f.Wait, 0, proto.MaxPlayers),
		Within("--max-players", f.MaxPlayers, 1, proto.MaxPlayers),
		Within("--ticks", f.Ticks, 1, 1e18),
		Within("--speed", f.Speed, clock.MinSpeed, clock.MaxSpeed),
		Within("--bots", &f.Bots, 0, MaxBots),
	)
}

var controls = map[string]lockstep.Control{"anyone": lockstep.Anyone, "host": lockstep.HostOnly, "slowest": lockstep.Slowest}

// bringsGame reports whether there is a recording to go on from, which names its own game.
func (f HostFlags) bringsGame() bool { return f.Resume != "" || f.hasKeptWorld() }

func (f HostFlags) hasKeptWorld() bool { return f.State != nil && statedir.HasWorld(*f.State) }

// apply sets the options for hosting a game, which is zero if a recording names it.
func (f HostFlags) apply(opts *lockstep.Options, game world.Game) {
	opts.Listen = cmp.Or(f.Listen, ":"+transport.DefaultPort)
	opts.PublicAddr = valueOr(f.PublicAddr, "")
	opts.Open = f.Open
	opts.Relay = f.Relay
	opts.RelaySecret = cmp.Or(opts.RelaySecret, RelaySecret())
	opts.MapPort = f.MapPort
	opts.LAN = f.LAN
	opts.Succession = f.Succession
	opts.Paused = f.Paused
	opts.PauseWhenEmpty = f.PauseWhenEmpty
	opts.Fair = f.Fair
	opts.Resume = f.Resume
	opts.At = f.At
	opts.State = valueOr(f.State, "")
	opts.Seed = valueOr(f.Seed, rand.Uint64())
	opts.Speed = valueOr(f.Speed, 1)
	opts.Ticks = valueOr(f.Ticks, 0)
	opts.MaxPlayers = valueOr(f.MaxPlayers, 0)
	opts.Control = controls[valueOr(f.Control, "anyone")]
	opts.OverrideControl = f.Control != nil
	switch {
	case f.Wait != nil:
		opts.Wait = cmp.Or(*f.Wait, explicitZero)
	case f.Resume == "" && game.Name != "" && game.MinPlayers == 0:
		opts.Wait = 1
	}
}

// Within checks a flag's range, if it was given.
func Within[T cmp.Ordered](flag string, value *T, least, most T) error {
	if value == nil || *value >= least && *value <= most {
		return nil
	}
	return fmt.Errorf("%s %v is out of range: use %v to %v", flag, *value, least, most)
}

func valueOr[T any](value *T, fallback T) T {
	if value == nil {
		return fallback
	}
	return *value
}
