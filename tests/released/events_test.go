package released_test

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"testing"

	"github.com/tickbase/tickbase/tests/internal/harness"
)

// samples are events, by a label that says where in a scene each came from.
type samples map[string]harness.Event

// Between them, the scenes cause every event of the releases, with every optional field.
var scenes = map[string]func(*testing.T, *harness.Machine) samples{
	"play":      playScene,
	"desync":    desyncScene,
	"reconnect": reconnectScene,
	"loading":   loadingScene,
	"check":     checkScene,

	"relay":      relayScene,
	"change":     changeScene,
	"new checks": newChecksScene,
	"types":      typesScene,
}

func TestEveryReleasedEventKeepsItsFieldsAndTheirTypes(t *testing.T) {
	all := readJSON[map[string]samples](t, "events.json")
	maps.Copy(all, readJSON[map[string]samples](t, "events2.json"))
	for scene, released := range all {
		t.Run(scene, func(t *testing.T) {
			today := scenes[scene](t, newMachine(t))
			for label, want := range released {
				got := today[label]
				if got["event"] != want["event"] {
					t.Errorf("%s: the event is %v, and was %v", label, got["event"], want["event"])
				}
				compareTypes(t, label, map[string]any(got), map[string]any(want))
			}
		})
	}
}

// compareTypes insists that got has all that want has, with the same JSON types. It may have more.
func compareTypes(t *testing.T, path string, got, want any) {
	t.Helper()
	if reflect.TypeOf(got) != reflect.TypeOf(want) {
		t.Errorf("%s is %#v (%[2]T), and was %#v (%[3]T)", path, got, want)
		return
	}
	switch want := want.(type) {
	case map[string]any:
		for name, wantField := range want {
			if gotField, ok := got.(map[string]any)[name]; ok {
				compareTypes(t, path+"."+name, gotField, wantField)
			} else {
				t.Errorf("%s has lost its field %q", path, name)
			}
		}
	case []any:
		got := got.([]any)
		if len(got) < len(want) {
			t.Errorf("%s has %d elements, and had %d", path, len(got), len(want))
			return
		}
		for i := range want {
			compareTypes(t, fmt.Sprintf("%s[%d]", path, i), got[i], want[i])
		}
	}
}

func playScene(_ *testing.T, m *harness.Machine) samples {
	s := samples{}
	host := m.Start("host", "--listen", "127.0.0.1:0", "--game", "ledger.sql", "--paused", "--watch", "50ms")
	s["listening"] = host.Take("event=listening")
	ada := m.Start("client", s["listening"].Text("invite"), "--headless", "--name", "ada")
	s["ready"] = ada.Take("event=ready")
	s["joined"] = host.Take("event=joined")
	s["speed"] = ada.Say("speed 4").Take("event=speed")
	s["applied"] = ada.Say("hold charge", "step").Take("event=applied")
	s["paused"] = ada.Take("event=paused tick=1")
	s["applied release"] = ada.Say("release charge", "step").Take("event=applied")
	s["rejected"] = ada.Say("input give 0 0", "step").Take("event=rejected")
	s["resumed"] = ada.Say("resume").Take("event=resumed")
	s["status"] = fullStatus(host)
	s["rows"] = ada.Say("sql SELECT 1, 1.5, 'text', NULL, x'00ff', 9e999").Take("event=rows")
	s["saved"] = ada.Say("save ada.tick").Take("event=saved")
	s["error"] = ada.Say("dance").Take("event=error")
	s["ended"] = ada.Say("quit").Take("event=ended")
	s["left"] = host.Take("event=left")
	return s
}

// maxStatuses bounds a wait for a status that has some field.
const maxStatuses = 400

// fullStatus waits for a status in which no list is empty. The systems' costs come only after a while of play.
func fullStatus(watched *harness.Process) (status harness.Event) {
	for range maxStatuses {
		status = watched.Take("event=status paused=false")
		peers, _ := status["peers"].([]any)
		systems, _ := status["systems"].([]any)
		if len(peers) > 0 && len(systems) > 0 {
			break
		}
	}
	return status
}

func desyncScene(_ *testing.T, m *harness.Machine) samples {
	s := samples{}
	host, invite := m.Host("--game", "ledger.sql")
	ada := m.Client(invite, "--debug")
	s["notice"] = ada.Say("corrupt UPDATE tally SET mark = 1.5").Take("event=notice")
	s["desync on the host"] = host.Take("event=desync")
	s["desync"] = ada.Take("event=desync")
	s["resynced"] = ada.Take("event=resynced")
	s["desync without rowids"] = ada.Say("corrupt DELETE FROM setting").Take("event=desync")
	return s
}

func reconnectScene(_ *testing.T, m *harness.Machine) samples {
	host, invite := m.Host("--game", "ledger.sql", "--key", "new.key")
	ada := m.Client(invite)
	host.Say("save new.tick").Take("event=saved")
	host.Signal(os.Kill)
	host.Exit()
	m.Start("host", "--listen", addrOf(invite), "--key", "new.key", "--resume", "new.tick")
	return samples{"reconnected": ada.Take("event=reconnected")}
}

func loadingScene(t *testing.T, m *harness.Machine) samples {
	_, invite := m.Host("--game", "heavy.sql", "--paused")
	ada := m.Start("client", withAddr(invite, slowLinkTo(t, addrOf(invite))), "--headless")
	s := samples{"loading": ada.Take("event=loading")}
	ada.Take("event=ready")
	return s
}

func checkScene(_ *testing.T, m *harness.Machine) samples {
	// This session has one player and the save has two, so the recordings part with a cause.
	host, _ := hostWithASeat(m, "ledger.sql", "--record", "other.tick", "--speed", "64", "--ticks", "30")
	host.Say("resume").Exit()
	return samples{
		"run":             m.Check(0, "run", "ledger.sql", "--ticks", "10"),
		"net":             m.Check(0, "net", "ledger.sql", "--ticks", "10", "--peers", "1", "--rtt", "10ms", "--loss", "0"),
		"bench":           m.Check(0, "bench", "ledger.sql", "--ticks", "10"),
		"replay":          m.Check(0, "replay", "save.tick"),
		"diff of a dump":  m.Check(1, "diff", "dump.tick"),
		"diff of two":     m.Check(1, "diff", "save.tick", "other.tick"),
		"sql":             m.Check(0, "sql", "save.tick", "SELECT * FROM gift"),
		"export":          m.Check(0, "export", "save.tick", "out.db"),
		"error that ends": m.Check(2, "replay", "absent.tick"),
	}
}
