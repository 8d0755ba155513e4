package transport

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/proto"
)

// Each has @ in the place of the invite.
var wrappings = []string{
	"@", "@,", "@!", "@?!", "@;", "@.", "@…", "@/", `"@".`, "'@'", "`@`", "<@>", "(@)", "[@]", "{@}", "(@).",
	"“@”", "‘@’", "„@“", "«\u00a0@\u00a0»",
	"「@」。", "\u00a0@\u00a0", "@\u202f!", "\u3000@", "\ufeff@\r\n", "\u200e@\u200b", "**@**", "||@||", "> @",
}

func TestAnInviteIsReadThroughWhatAChatPutsAroundIt(t *testing.T) {
	for _, addr := range []string{"127.0.0.1:7000", "[::1]:7000", "[fe80::1%eth0]:7000", "my_host.example:7000"} {
		want := Invite{Addr: addr, host: fingerprint{1, 2, 3}, Secret: proto.Secret{4, 5, 6}}
		whole := want.String()
		head, tail := whole[:len(whole)-20], whole[len(whole)-20:]
		texts := []string{
			"Join me: " + whole + " at eight", "[the game](" + whole + ")", "<" + whole + "|join>", "_" + whole + "_", whole + ":",
			"来" + whole + "吧", whole + "\nbring snacks", strings.ToUpper(scheme) + whole[len(scheme):],
			head + "\n" + tail, head + "\r\n  " + tail, head + "\u00ad" + tail, head + "\u200b" + tail,
		}
		for _, wrapping := range wrappings {
			texts = append(texts, strings.Replace(wrapping, "@", whole, 1), strings.Replace(wrapping, "@", whole[len(scheme):], 1))
		}
		for _, text := range texts {
			if got, err := ParseInvite(text); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%q gives %v, %v", text, got, err)
			}
		}
	}
}

func TestABareAddressIsReadThroughTheSame(t *testing.T) {
	for text, want := range map[string]string{
		"localhost": "localhost:7777", "127.0.0.1:9": "127.0.0.1:9", "tickbase://127.0.0.1:9": "127.0.0.1:9",
		"::1": "[::1]:7777", "[::1]": "[::1]:7777", "[::1]:9": "[::1]:9", "[fe80::]": "[fe80::]:7777",
	} {
		for _, wrapping := range wrappings {
			pasted := strings.Replace(wrapping, "@", text, 1)
			if got, err := ParseInvite(pasted); err != nil || !reflect.DeepEqual(got, Invite{Addr: want}) {
				t.Errorf("%q gives %v, %v", pasted, got, err)
			}
		}
	}
}

func TestADamagedInviteIsRefused(t *testing.T) {
	whole := Invite{Addr: "127.0.0.1:7000"}.String()
	for text, want := range map[string]string{
		whole[:len(whole)-1] + "…":       "cut short",
		whole[:len(whole)-1] + ",a":      "cut short",
		whole[:len(whole)-1] + "0":       "mistyped",
		whole + "a":                      "mistyped",
		"127.0.0.1:7000/é":               "mistyped",
		"":                               "should look like",
		"“”":                             "should look like",
		":7000":                          "should look like",
		"localhost:":                     "should look like",
		"localhost:70000":                "should look like",
		"two\u00a0words":                 "should look like",
		"/night.tick":                    "should look like",
		"./night.tick":                   "cut short",
		"https://" + whole[len(scheme):]: "should look like",
	} {
		_, err := ParseInvite(text)
		testkit.Equal(t, text+" is a bad invite", errors.Is(err, ErrBadInvite), true)
		testkit.ErrorHas(t, err, want)
	}
}
