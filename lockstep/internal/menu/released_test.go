package menu_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
)

// Users have files with these names in them. One that a later release has added is passed over.
func TestReleasedSettingsKeepTheirMeaning(t *testing.T) {
	const text = `{"name": "ada", "game": "sumo", "bots": 2, "who": "network", "map_port": true, "use_relay": true,
		"relay": "relay.example:3478", "relay_secret": "hush", "listen": "127.0.0.1:0", "added_later": 1}`
	path := filepath.Join(t.TempDir(), "menu.json")
	testkit.Must(t, os.WriteFile(path, []byte(text), 0o600))
	got, err := menu.ReadSettings(path)
	testkit.Must(t, err)
	testkit.Equal(t, "the settings", got, menu.Settings{
		Name: "ada", Game: "sumo", Bots: 2, Audience: menu.Network, MapPort: true, UseRelay: true,
		Relay: "relay.example:3478", RelaySecret: "hush", Listen: "127.0.0.1:0",
	})
}
