//go:build linux

package nat_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

// withEachRelay runs a test on Tickbase's relay and on coturn. Kill ends it with no warning.
func withEachRelay(t *testing.T, test func(t *testing.T, internet *lab, addr string, kill func())) {
	t.Run("relay", func(t *testing.T) {
		internet := newLab(t)
		server := internet.machine()
		relay := server.relay()
		test(t, internet, server.ip.String(), func() { relay.Signal(syscall.SIGKILL) })
	})
	t.Run("coturn", func(t *testing.T) {
		internet := newLab(t)
		server := internet.machine()
		test(t, internet, server.ip.String(), server.coturn())
	})
}

func TestThreeClientsBehindNATsPlayThroughOneInviteAndTheDirectOnesOutliveTheRelay(t *testing.T) {
	withEachRelay(t, func(t *testing.T, internet *lab, addr string, kill func()) {
		s := internet.router(homeNAT).machine().hostChat("--relay", addr)
		ada := s.join(internet.router(homeNAT).machine())
		s.chatUntil(ada, "direct")
		bob := s.join(internet.router(homeNAT).machine())
		s.chatUntil(bob, "direct")
		cy := s.join(internet.router(symmetricNAT).machine())
		s.chatFor(120)
		s.chatUntil(cy, "relayed")
		s.checkUnbroken()

		kill()
		s.host.Say("resume")
		s.players = []*player{ada, bob}
		s.chatFor(60)
		s.host.Await(fmt.Sprint("event=left player=", cy.seat))
		s.chatFor(60)
		s.checkUnbroken()
	})
}

func TestTwoClientsBehindOneNATGoDirectAndBackAndDirectAgain(t *testing.T) {
	withEachRelay(t, func(t *testing.T, internet *lab, addr string, _ func()) {
		hostsHome, shared := internet.router(homeNAT), internet.router(homeNAT)
		s := hostsHome.machine().hostChat("--relay", addr)
		s.join(shared.machine())
		s.join(shared.machine())
		allBecome := func(route string) {
			for _, p := range s.players {
				s.chatUntil(p, route)
			}
		}
		allBecome("direct")
		shared.cut(hostsHome.ip)
		allBecome("relayed")
		s.chatFor(30)
		shared.mend()
		allBecome("direct")
		s.checkUnbroken()
	})
}

func TestAKilledHostGetsBackOnItsRelayFromTheSamePort(t *testing.T) {
	withEachRelay(t, func(t *testing.T, internet *lab, addr string, _ func()) {
		computer := internet.router(homeNAT).machine()
		first := computer.hostChat("--relay", addr, "--key", "host.key")
		first.host.Signal(syscall.SIGKILL)
		first.host.Exit()
		s := computer.hostChat("--relay", addr, "--key", "host.key")
		s.chatUntil(s.join(internet.router(symmetricNAT).machine()), "relayed")
		s.checkUnbroken()
		testkit.Equal(t, "the host's errors", s.host.Count("event=error"), 0)
	})
}

func TestAnInviteOutlivesItsHostAndItsRelayAndPlayersReturn(t *testing.T) {
	internet := newLab(t)
	server, computer := internet.machine(), internet.router(symmetricNAT).machine()
	relay := server.relay()
	args := []string{"--relay", server.ip.String(), "--state", "kept"}
	first := computer.hostChat(args...)
	ada := first.join(internet.router(homeNAT).machine())
	first.chatFor(120)
	first.host.Signal(syscall.SIGKILL)
	relay.Signal(syscall.SIGKILL)
	first.host.Exit()
	relay.Exit()
	again := computer.hostChat(args...)
	testkit.Has(t, again.host.Await("event=error").Text("message"), "does not answer")
	testkit.Equal(t, "invite", again.invite, first.invite)
	server.relay()
	ada.Await("event=reconnected")
}

func TestAHostOnItsRelaysMachineInvitesByThePublicAddress(t *testing.T) {
	internet := newLab(t)
	server := internet.machine()
	server.relay("--public-ip", server.ip.String())
	s := server.hostChat("--relay", "127.0.0.1", "--listen", "127.0.0.1:7777")
	s.chatUntil(s.join(internet.router(homeNAT).machine()), "relayed")
	s.checkUnbroken()
}

func TestWithIPv6EvenSymmetricNATsAreNoBar(t *testing.T) {
	internet := newLabWithIPv6(t)
	server := internet.machine()
	server.relay()
	for _, addr := range []string{server.ip.String(), server.ip6.String()} {
		s := internet.router(symmetricNAT).machine().hostChat("--relay", addr)
		s.chatUntil(s.join(internet.router(symmetricNAT).machine()), "direct")
		s.checkUnbroken()
	}
}

func TestWithNoRelayAnInviteWorksByAnyOfItsAddressesOrSaysWhatWasTried(t *testing.T) {
	internet := newLabWithIPv6(t)
	home := internet.router(homeNAT)
	computer, friend := home.machine(), internet.router(homeNAT).machine()
	s := computer.hostChat()
	s.chatUntil(s.join(home.machine()), "direct")

	refused := friend.StartPlain("client", s.invite, "--headless", "--host-timeout", "1s")
	testkit.Equal(t, "exit status", refused.Exit(), 3)
	testkit.Has(t, refused.Stderr(), fmt.Sprintf("Tried %s:7777 (no answer), [%s]:7777 (no answer)", computer.ip, computer.ip6), "--relay")

	home.nft(`insert rule inet router through ip6 daddr %s udp dport 7777 accept`, computer.ip6)
	s.chatUntil(s.join(friend), "direct")

	home.forward(7777, computer)
	released, _, _ := strings.Cut(s.invite, "/via/")
	s.invite = strings.Replace(released, computer.ip.String(), home.ip.String(), 1)
	s.chatUntil(s.join(internet.router(symmetricNAT).machine()), "direct")
	s.checkUnbroken()
}
