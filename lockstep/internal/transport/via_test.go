package transport

import (
	"errors"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/relay"
	"github.com/tickbase/tickbase/proto"
)

var longInvite = Invite{
	Addr: "192.168.1.2:7777", host: fingerprint{1, 2, 3}, Secret: proto.Secret{4, 5, 6},
	Others: []netip.AddrPort{netip.MustParseAddrPort("[2001:db8::2]:7777"), netip.MustParseAddrPort("203.0.113.2:7778")},
	Relay:  ViaRelay{Addr: "relay.example:3478", Port: relay.HostPort, Pass: relay.Pass{7, 8, 9}},
}

func reads(t *testing.T, text string, want Invite) {
	t.Helper()
	if got, err := ParseInvite(text); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%q gives %+v, %v", text, got, err)
	}
}

func TestAnInviteWithMoreWaysIsReadThroughWhatAChatDoesToIt(t *testing.T) {
	whole := longInvite.String()
	for _, wrapping := range append(wrappings, "Join @ at eight", "@\nbring snacks") {
		reads(t, strings.Replace(wrapping, "@", whole, 1), longInvite)
	}
	for at := len(scheme + longInvite.Addr + "/"); at < len(whole); at++ {
		reads(t, whole[:at]+"\r\n "+whole[at:], longInvite)
	}
	reads(t, strings.ToUpper(whole), longInvite)
	short := Invite{Addr: longInvite.Addr, host: longInvite.host, Secret: longInvite.Secret}
	reads(t, short.String()+" / via a friend", short)
}

func TestAnInviteThatLacksOrMistypesAnyLetterOfItsWaysIsRefused(t *testing.T) {
	whole := longInvite.String()
	short, _, _ := strings.Cut(whole, viaMark)
	for _, stub := range []string{"/v", "/vi", "/via"} {
		_, err := ParseInvite(short + stub)
		testkit.ErrorHas(t, err, "cut short")
	}
	for at := strings.Index(whole, viaMark) + len(viaMark); at < len(whole); at++ {
		other := "a"
		if whole[at] == 'a' {
			other = "b"
		}
		for _, text := range []string{whole[:at], whole[:at] + other + whole[at+1:]} {
			_, err := ParseInvite(text)
			testkit.Equal(t, text+" is a bad invite", errors.Is(err, ErrBadInvite), true)
		}
	}
}

func TestAnInviteCannotAimAClientAtItsOwnMachineOrAtAGroup(t *testing.T) {
	for _, addr := range []string{"127.0.0.1:1", "224.0.0.1:1", "255.255.255.255:1", "[fe80::1]:1", "[2001:db8::1%x]:1"} {
		_, err := ParseInvite(longInvite.With(netip.MustParseAddrPort(addr)).String())
		testkit.Equal(t, addr+" is refused", errors.Is(err, ErrBadInvite), true)
	}
	many := longInvite
	many.Others = slices.Repeat(many.Others, maxOthers)
	got, err := ParseInvite(many.String())
	testkit.Must(t, err)
	testkit.Equal(t, "addresses kept", len(got.Others), maxOthers)
}

// An invite may be pinned in a chat for years, so its text and its name on a relay must not change.
func TestAnInviteKeepsItsText(t *testing.T) {
	const text = "tickbase://192.168.1.2:7777/aebagaaaaaaaaaaaaaaaaaaaaaaaaaaeaudaaaaaaaaaaaaaaaaaaaaa/via/" +
		"b4areiabbw4aaaaaaaaaaaaaaaaaaatbdyaqnsyaoebgehqcfdaaabyibeaaaaaa" +
		"aaaaaaaaaaaaaaaaaaaaa4tfnrqxsltfpbqw24dmmu5dgnbxhaaabejv"
	testkit.Equal(t, "invite", longInvite.String(), text)
	testkit.Equal(t, "user", relay.GuestCredential(relay.Pass{}, longInvite.Room()).Username(), "2147483647:guest-01020300000000000000")
}

func FuzzInvite(f *testing.F) {
	f.Add(longInvite.String(), []byte{addressItem, 6, 10, 0, 0, 1, 1, 0, 9, 0})
	f.Fuzz(func(t *testing.T, text string, items []byte) {
		if _, err := ParseInvite(text); err != nil && !errors.Is(err, ErrBadInvite) {
			t.Errorf("%q fails with %v", text, err)
		}
		invite := Invite{Addr: longInvite.Addr}
		if invite.readItems(items) == nil {
			reads(t, invite.String(), invite)
		}
	})
}
