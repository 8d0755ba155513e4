//go:build linux

package nat_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

// eachProtocol runs a test once for each protocol, with the setting that leaves miniupnpd only that one.
func eachProtocol(t *testing.T, test func(t *testing.T, internet *lab, only string)) {
	t.Parallel()
	for name, only := range map[string]string{"IGD1": onlyIGD1, "IGD2": onlyIGD2, "NAT-PMP": onlyNATPMP} {
		t.Run(name, func(t *testing.T) { test(t, newLab(t), only) })
	}
}

// hostMapped returns the first invite that leads through the router.
// On a busy machine miniupnpd can miss the host's first try. The host must then say so, and succeed later.
func (m *machine) hostMapped(args ...string) (*harness.Process, string) {
	m.t.Helper()
	host, invite := m.Host(append([]string{"--map-port", "--game", sparksFile}, args...)...)
	if !strings.Contains(invite, "/via/") {
		host.Take("event=error")
		invite = host.Take("event=listening").Text("invite")
	}
	return host, invite
}

// routersReason is the first that a host gives for a router which has answered.
func routersReason(host *harness.Process) string {
	message := host.Take("event=error").Text("message")
	if strings.Contains(message, "answers neither") {
		return host.Take("event=error").Text("message")
	}
	return message
}

func TestAMappedPortLetsInAClientBehindASymmetricNATAndIsRemovedAtTheEnd(t *testing.T) {
	eachProtocol(t, func(t *testing.T, internet *lab, only string) {
		home, friend := internet.router(homeNAT), internet.router(symmetricNAT).machine()
		home.miniupnpd(only)
		desk := home.machine()
		host, invite := desk.hostMapped()
		testkit.Equal(t, "mappings", home.mappings(), "7777>"+desk.ip.String()+":7777")
		client := friend.Client(invite, "--name", "ada")
		host.Await("event=joined name=ada")

		testkit.Equal(t, "exit status of the host", host.Say("quit").Exit(), 0)
		testkit.Equal(t, "mappings left", home.mappings(), "")
		testkit.Equal(t, "exit status of the client", client.Exit(), 0)
	})
}

func TestASecondHostInAHomeGetsAnotherPortAndKeepsItsInviteOverAKill(t *testing.T) {
	eachProtocol(t, func(t *testing.T, internet *lab, only string) {
		home, friend := internet.router(homeNAT), internet.router(symmetricNAT).machine()
		home.miniupnpd(only)
		home.machine().hostMapped()
		first := home.mappings()

		laptop := home.machine()
		killed, invite := laptop.hostMapped("--key", "host.key")
		killed.Signal(os.Kill)
		killed.Exit()
		host, again := laptop.hostMapped("--key", "host.key")
		testkit.Equal(t, "the invite", again, invite)
		testkit.Equal(t, "mappings", home.mappings(), first+" 7778>"+laptop.ip.String()+":7777")
		friend.Client(invite, "--name", "ada")
		host.Await("event=joined name=ada")

		host.Signal(os.Interrupt)
		host.Exit()
		testkit.Equal(t, "mappings left", home.mappings(), first)
	})
}

func TestALeaseIsRenewedWhileAClientPlays(t *testing.T) {
	eachProtocol(t, func(t *testing.T, internet *lab, only string) {
		home, leaseFile := internet.router(homeNAT), filepath.Join(t.TempDir(), "leases")
		home.miniupnpd(only, "lease_file="+leaseFile)
		_, invite := home.machine().hostMapped()
		client := internet.router(symmetricNAT).machine().Client(invite)
		first, err := os.ReadFile(leaseFile)
		must(t, err)
		testkit.Has(t, string(first), "UDP:7777:")
		eventually(t, "the lease has another end", func() bool {
			lease, _ := os.ReadFile(leaseFile) // miniupnpd may be replacing it
			return bytes.HasPrefix(lease, []byte("UDP:7777:")) && !bytes.Equal(lease, first)
		})
		client.Say("pause").Await("event=paused")
		testkit.Equal(t, "reconnections", client.Count("event=reconnected"), 0)
	})
}

func TestAMappingComesBackOnARouterThatRestartsWithAnotherAddress(t *testing.T) {
	eachProtocol(t, func(t *testing.T, internet *lab, only string) {
		home := internet.router(homeNAT)
		stop := home.miniupnpd(only)
		host, _ := home.machine().hostMapped()
		stop()
		home.configure("address flush dev wan \n address add 11.0.0.200/24 dev wan")
		home.miniupnpd(only)

		invite := host.Await("event=listening").Text("invite")
		internet.router(symmetricNAT).machine().Client(invite, "--name", "ada")
		host.Await("event=joined name=ada")
		host.Say("quit").Exit()
		testkit.Equal(t, "mappings left", home.mappings(), "")
	})
}

func TestARouterBehindASecondNATGetsAPlainMessage(t *testing.T) {
	eachProtocol(t, func(t *testing.T, internet *lab, only string) {
		home := internet.router(homeNAT).router(homeNAT)
		home.miniupnpd(only)
		host, invite := home.machine().Host("--map-port", "--game", sparksFile)
		testkit.Has(t, routersReason(host), "behind a second NAT", "use a relay")
		testkit.Equal(t, "mappings", home.mappings(), "")
		home.machine().Client(invite)
	})
}

func TestARouterThatRefusesGetsAPlainMessage(t *testing.T) {
	eachProtocol(t, func(t *testing.T, internet *lab, only string) {
		home := internet.router(homeNAT)
		home.miniupnpd(only, "deny 0-65535 0.0.0.0/0 0-65535")
		host, _ := home.machine().Host("--map-port", "--game", sparksFile)
		testkit.Has(t, routersReason(host), "the router refused", "forward UDP port 7777 by hand")
	})
}

func TestAPortIsMappedOnceTheRouterOffersThat(t *testing.T) {
	internet := newLab(t)
	home := internet.router(homeNAT)
	host, _ := home.machine().Host("--map-port", "--game", sparksFile)
	testkit.Has(t, host.Take("event=error").Text("message"), "neither UPnP nor NAT-PMP", "turn one on")
	home.miniupnpd(onlyIGD2)
	internet.router(symmetricNAT).machine().Client(host.Await("event=listening").Text("invite"))
}
