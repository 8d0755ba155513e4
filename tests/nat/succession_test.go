//go:build linux

package nat_test

import (
	"slices"
	"syscall"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

func TestPlayersBehindNATsOutliveTheirHostAndANewcomerJoinsByTheNewInvite(t *testing.T) {
	withEachRelay(t, func(t *testing.T, internet *lab, addr string, _ func()) {
		s := internet.router(homeNAT).machine().hostChat("--relay", addr, "--succession")
		for _, kind := range []natKind{homeNAT, symmetricNAT, symmetricNAT} {
			s.join(internet.router(kind).machine())
		}
		all := func(what string, holds func(*player) bool) {
			eventually(t, what, func() bool {
				s.chat()
				return !slices.ContainsFunc(s.players, func(p *player) bool { return !holds(p) })
			})
		}
		all("all know the successors", func(p *player) bool {
			successors, _ := p.Say("status").Take("event=status")["successors"].([]any)
			return len(successors) == len(s.players)
		})
		s.host.Signal(syscall.SIGKILL)
		hosts := map[*player]bool{}
		all("all have a new host", func(p *player) bool {
			status := p.Say("status").Take("event=status")
			if status.Has("hosting=true") {
				hosts[p], s.host = true, p.Process
			}
			return status.Has("phase=playing") && p.Count("event=host_changed") > 0
		})
		testkit.Equal(t, "new hosts", len(hosts), 1)
		s.invite = s.host.Take("event=listening").Text("invite")
		s.join(internet.router(symmetricNAT).machine())
		s.chatFor(30)
		s.checkInputsAndHash()
	})
}
