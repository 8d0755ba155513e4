package cli

import (
	"fmt"
	"net"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/internal/command"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
	"github.com/tickbase/tickbase/world"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func useEmptyConfigFolder(t *testing.T) {
	dir := t.TempDir()
	for _, variable := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(variable, dir)
	}
}

func TestAHostUsesOnlyTheWaysInThatWereChosen(t *testing.T) {
	const listen, relay = "127.0.0.2:0", "relay.example:3478"
	fromFlags := command.HostFlags{Listen: listen, Relay: relay, MapPort: true}
	for _, c := range []struct {
		chosen menu.Settings
		want   command.HostFlags
	}{
		{chosen: menu.Settings{Audience: menu.Invited, Relay: relay}, want: command.HostFlags{Listen: listen}},
		{chosen: menu.Settings{Audience: menu.Network}, want: command.HostFlags{Listen: listen, LAN: true}},
		{chosen: menu.Settings{Audience: menu.Invited, MapPort: true, UseRelay: true, Relay: relay}, want: fromFlags},
		{chosen: menu.Settings{Audience: menu.OnlyMe, MapPort: true, UseRelay: true, Relay: relay}, want: command.HostFlags{Listen: thisMachine}},
	} {
		got := fromFlags
		setAudience(&got, c.chosen)
		testkit.Equal(t, fmt.Sprint(c.chosen), got, c.want)
	}
}

func TestAGameForItsHostAloneWaitsOnlyForThoseWhoWillCome(t *testing.T) {
	awaited := func(flags clientFlags, who menu.Audience) *int {
		flags.Hosting.Listen = thisMachine
		l := launcher{flags: flags}
		return l.hostFlags(menu.Plan{Settings: menu.Settings{Bots: 2, Audience: who}}, nil).Wait
	}
	testkit.Equal(t, "with two bots", *awaited(clientFlags{}, menu.OnlyMe), 3)
	testkit.Equal(t, "if the host only watches", *awaited(clientFlags{Spectate: true}, menu.OnlyMe), 2)
	testkit.Equal(t, "with others invited, the game decides", awaited(clientFlags{}, menu.Invited) == nil, true)
}

func TestAGameThatOthersCanJoinOutlivesItsHost(t *testing.T) {
	l := launcher{flags: clientFlags{Hosting: command.HostFlags{Listen: thisMachine}}}
	for who, want := range map[menu.Audience]bool{menu.OnlyMe: false, menu.Invited: true, menu.Network: true} {
		for _, load := range []string{"", "night.tick"} {
			plan := menu.Plan{Settings: menu.Settings{Audience: who}, Load: load}
			testkit.Equal(t, fmt.Sprint("succession for ", plan), l.hostFlags(plan, nil).Succession, want)
		}
	}
}

func TestATakenPortGivesWayToAnyOther(t *testing.T) {
	other, err := net.ListenPacket("udp", "127.0.0.1:0")
	testkit.Must(t, err)
	defer other.Close()
	var hosting command.HostFlags
	setAudience(&hosting, menu.Settings{Audience: menu.Invited, Listen: other.LocalAddr().String()})
	testkit.Equal(t, "the address", hosting.Listen, "127.0.0.1:0")
}

func TestFlagsSetTheMenusControls(t *testing.T) {
	remembered := menu.Settings{Name: "ada", Bots: 1, Relay: "old.example:1", RelaySecret: "old"}
	after := func(flags clientFlags, secret string) menu.Settings {
		t.Setenv(command.RelaySecretVariable, secret)
		s := remembered
		flags.override(&s)
		return s
	}
	testkit.Equal(t, "with no flag", after(clientFlags{}, "new"), remembered)
	flags := clientFlags{Name: "bob", Hosting: command.HostFlags{Bots: 3, Relay: "new.example:1"}}
	want := menu.Settings{Name: "bob", Bots: 3, UseRelay: true, Relay: "new.example:1"}
	testkit.Equal(t, "with another relay", after(flags, ""), want)
	want.RelaySecret = "new"
	testkit.Equal(t, "with its secret too", after(flags, "new"), want)
}

// openSettings are those of a window that opens now.
func openSettings(t *testing.T, flags clientFlags) (*launcher, menu.Settings) {
	l := &launcher{flags: flags}
	settings, err := l.recall()
	testkit.Must(t, err)
	return l, settings
}

func TestAWindowRemembersOnlyWhatItsUserChanged(t *testing.T) {
	useEmptyConfigFolder(t)
	first, inFirst := openSettings(t, clientFlags{})
	second, inSecond := openSettings(t, clientFlags{Hosting: command.HostFlags{MapPort: true}})
	inFirst.UseRelay, inFirst.Relay, inFirst.RelaySecret = true, "relay.example:1", "typed"
	testkit.Must(t, first.Remember(inFirst))
	inSecond.Name = "Ада"
	testkit.Must(t, second.Remember(inSecond))

	want := inFirst
	want.Name = "Ада"
	_, got := openSettings(t, clientFlags{})
	testkit.Equal(t, "the next window's settings", got, want)
}

func TestASecretFromTheEnvironmentIsNeverStored(t *testing.T) {
	useEmptyConfigFolder(t)
	t.Setenv(command.RelaySecretVariable, "hush")
	l, settings := openSettings(t, clientFlags{})
	testkit.Equal(t, "the secret in use", settings.RelaySecret, "hush")
	settings.Relay = "relay.example:1"
	testkit.Must(t, l.Remember(settings))
	stored, err := menu.ReadSettings(l.settingsFile)
	testkit.Must(t, err)
	settings.RelaySecret = ""
	testkit.Equal(t, "what is stored", stored, settings)
}

func TestFlagsThatCannotApplyAreRefused(t *testing.T) {
	for name, flags := range map[string]clientFlags{
		"an invite":  {Invite: "127.0.0.1"},
		"--headless": {Headless: true},
		"--list":     {List: true},
		"--state":    {Hosting: command.HostFlags{State: new("dir")}},
		"--lan":      {Hosting: command.HostFlags{LAN: true}},
	} {
		testkit.ErrorHas(t, flags.checkForMenu(), name+" does not go with --menu")
	}
	testkit.ErrorHas(t, clientFlags{Hosting: command.HostFlags{Bots: -1}}.checkForMenu(), "--bots -1 is out of range")
	testkit.Must(t, clientFlags{Mute: true, Hosting: command.HostFlags{Listen: thisMachine}}.checkForMenu())
}

func mustHold(t *testing.T, name, save string) heldKey {
	key, err := holdKey(name, seatsIn(save))
	testkit.Must(t, err)
	t.Cleanup(key.release)
	return key
}

func TestTwoWindowsOfOneNameHaveAKeyEach(t *testing.T) {
	useEmptyConfigFolder(t)
	asWithTheFlag, err := keyFor("ada")
	testkit.Must(t, err)
	first, second := mustHold(t, "ada", ""), mustHold(t, "ada", "")
	testkit.Equal(t, "the first key", first.file, asWithTheFlag)
	testkit.Equal(t, "they share it", second.file == first.file, false)
	first.release()
	testkit.Equal(t, "once the first has left", mustHold(t, "ada", "").file, asWithTheFlag)
}

// autosave is that of a session with two bots.
func autosave(t *testing.T, name, keyFile string) (path string) {
	dir := t.TempDir()
	game := world.Game{Name: "tally", Bots: []world.Bot{world.BotSQL("SELECT 'wait' AS action WHERE false")}}
	opts := lockstep.Options{Name: name, KeyFile: keyFile, Listen: thisMachine, Autosave: dir}
	host, err := lockstep.Host(t.Context(), game, opts)
	testkit.Must(t, err)
	for number := 1; number <= 2; number++ {
		bot, err := host.JoinBot(t.Context(), number, lockstep.Options{})
		testkit.Must(t, err)
		defer bot.Close()
	}
	testkit.Must(t, host.Close())
	saves, err := menu.ListSaves(t.Context(), dir)
	testkit.Must(t, err)
	return saves[0].Path
}

func TestASaveGivesBackItsSeatUnderAnyNameAndItsBots(t *testing.T) {
	useEmptyConfigFolder(t)
	adasKey, err := keyFor("ada")
	testkit.Must(t, err)
	save := autosave(t, "ada", adasKey)
	testkit.Equal(t, "bots", countBots(seatsIn(save)), 2)
	testkit.Equal(t, "the key under a new name", mustHold(t, "Ада", save).file, adasKey)
	testkit.Equal(t, "the key for the save of a host that had none", mustHold(t, "bob", autosave(t, "", "")).file, "")
}
