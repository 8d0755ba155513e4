package menu

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/lockstep/internal/filename"
)

const maxSettingsBytes = 64 << 10

// Audience is who may join.
type Audience string

// The audiences.
const (
	OnlyMe  Audience = "me"
	Invited Audience = "invite"
	// Network is anyone on the local network, where the session is announced.
	Network Audience = "network"
)

// Audiences lists them, from the fewest people to the most.
var Audiences = []Audience{OnlyMe, Invited, Network}

// Settings are what the menu remembers.
type Settings struct {
	Name string `json:"name"`
	// Game is the ID of the one to host.
	Game     string   `json:"game"`
	Bots     int      `json:"bots"`
	Audience Audience `json:"who"`
	MapPort  bool     `json:"map_port"`
	// The relay's address and secret are kept while it is not in use.
	UseRelay    bool   `json:"use_relay"`
	Relay       string `json:"relay"`
	RelaySecret string `json:"relay_secret"`
	// Listen is the address to host on, if not the default. The menu has no control for it.
	Listen string `json:"listen,omitempty"`
}

// SettingsFile is where the user's are kept.
func SettingsFile() (string, error) { return inConfigFolder("menu.json") }

// DefaultSettings let the user host without typing anything.
func DefaultSettings() Settings {
	s := Settings{Name: "player", Audience: Invited}
	if account, err := user.Current(); err == nil {
		afterDomain := strings.LastIndexByte(account.Username, '\\') + 1
		s.Name = cmp.Or(account.Username[afterDomain:], s.Name)
	}
	return s
}

// ReadSettings gives the defaults for a file that is missing, and with the error for one that cannot be read.
// A damaged file is moved aside, so that the next write loses nothing.
func ReadSettings(path string) (Settings, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return DefaultSettings(), nil
	} else if err != nil {
		return DefaultSettings(), err
	}
	text, err := io.ReadAll(io.LimitReader(file, maxSettingsBytes))
	if err = errors.Join(err, file.Close()); err != nil {
		return DefaultSettings(), err
	}
	s := DefaultSettings()
	err = json.Unmarshal(text, &s)
	if err == nil && !slices.Contains(Audiences, s.Audience) {
		err = fmt.Errorf(`"who" is %.20q, and none of %q`, s.Audience, Audiences)
	}
	if err == nil {
		return s, nil
	}
	aside := path + ".damaged"
	if os.Rename(path, aside) != nil {
		return DefaultSettings(), fmt.Errorf("%s is damaged (%w)", path, err)
	}
	return DefaultSettings(), fmt.Errorf("the file is damaged (%w), and is kept as %s", err, aside)
}

// Write replaces the file whole. Only the user can read it, since it may hold a relay's secret.
func (s Settings) Write(path string) error {
	text, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	dir := filename.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(dir, filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(append(text, '\n'))
	if err = cmp.Or(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
