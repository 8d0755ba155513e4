package command

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strings"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/command/printer"
	"github.com/tickbase/tickbase/lockstep/internal/command/shell"
	"github.com/tickbase/tickbase/lockstep/internal/relay"
)

const relayHelp = `Join hosts and players who cannot reach each other. Run it where all of them can reach its UDP port.
It serves the hosts that know the secret in ` + RelaySecretVariable + `, and whoever has their invites.

Examples:

  export ` + RelaySecretVariable + `=$(openssl rand -hex 16)
  relay                                  on port 3478
  host --relay relay.example.com:3478    on another machine, with the same secret

Exit status: 0 fine; 2 bad usage, or the port is in use.`

// minSecretBytes keeps out secrets that can be guessed at once: whoever has an invite can try them, and nobody would notice.
const minSecretBytes = 8

// RelaySecret is that of the environment, less any space that a paste or a file's line end has left on it.
func RelaySecret() string { return strings.TrimSpace(os.Getenv(RelaySecretVariable)) }

type relayFlags struct {
	Listen     string        `placeholder:"ADDR" default:":3478" help:"Listen on this UDP address (default :3478)."`
	PublicIP   string        `placeholder:"IP" help:"Its public IPv4 address, for the invites of hosts that name it by a local one."`
	Watch      time.Duration `placeholder:"D" help:"Print what it holds and has forwarded this often, as in 1m."`
	MaxHosts   *int          `group:"Limits" placeholder:"N" help:"Hosts at once (default 1000)."`
	MaxClients *int          `group:"Limits" placeholder:"N" help:"Clients of each host (default 1280)."`
	MaxRateKB  *int          `group:"Limits" name:"max-rate-kb" placeholder:"N" help:"KiB a second for a host and its clients (default 8192)."`
	metricsFlags
	CommonFlags
}

// Relay is the relay command.
func Relay() Command {
	var flags relayFlags
	usage := Usage{Name: "relay", Summary: "Join hosts and players who cannot reach each other.", Help: relayHelp}
	return Command{Usage: usage, Flags: &flags, Work: func(in *Invocation) error {
		cfg, err := flags.config()
		if err != nil {
			return err
		}
		ctx, stop := in.UntilSignal()
		defer stop()
		conn, err := net.ListenPacket("udp", flags.Listen)
		if err != nil {
			return fmt.Errorf("%w; give --listen another address, such as :3479", err)
		}
		server, err := relay.Serve(conn, cfg)
		if err != nil {
			return err
		}
		defer server.Close()
		listening := printer.RelayListening{Addr: conn.LocalAddr().String()}
		pages, err := flags.openMetrics()
		if err != nil {
			return err
		}
		if pages != nil {
			defer pages.Close()
			listening.Metrics = pages.Addr()
			pages.ServeRelay(server)
		}
		shell.ShowConsole()
		in.Out.Emit(listening)
		for due := time.Tick(flags.Watch); ; { // never, without --watch
			select {
			case <-ctx.Done():
				return nil
			case err := <-server.Failed():
				return err
			case <-due:
				in.Out.Emit(printer.RelayUsage(server.Usage()))
			}
		}
	}}
}

func (f relayFlags) config() (relay.Config, error) {
	const mostKB = 1 << 20
	defaults := relay.DefaultLimits
	cfg := relay.Config{Secret: RelaySecret(), Limits: relay.Limits{
		Hosts:          valueOr(f.MaxHosts, defaults.Hosts),
		Clients:        valueOr(f.MaxClients, defaults.Clients),
		BytesPerSecond: valueOr(f.MaxRateKB, defaults.BytesPerSecond>>10) << 10,
	}}
	cfg.PublicIP, _ = netip.ParseAddr(f.PublicIP)
	if f.PublicIP != "" && (!cfg.PublicIP.Is4() || cfg.PublicIP.IsUnspecified()) {
		return cfg, fmt.Errorf("--public-ip %q is not an IPv4 address, such as 203.0.113.7", f.PublicIP)
	}
	if len(cfg.Secret) < minSecretBytes {
		const text = "set %s to a random text of %d characters or more, and give it to those who may host"
		return cfg, fmt.Errorf(text, RelaySecretVariable, minSecretBytes)
	}
	return cfg, cmp.Or(
		Within("--watch", &f.Watch, 0, 24*time.Hour),
		Within("--max-hosts", f.MaxHosts, 1, 1<<16),
		Within("--max-clients", f.MaxClients, 1, relay.MaxClients),
		Within("--max-rate-kb", f.MaxRateKB, 16, mostKB),
	)
}
