package cli

// The menu's settings: where they come from, and which of them are kept.

import (
	"cmp"
	"errors"

	"github.com/tickbase/tickbase/lockstep/internal/command"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
)

// recall gives the settings to open with, also if there is an error.
func (l *launcher) recall() (menu.Settings, error) {
	var err error
	l.shown = menu.DefaultSettings()
	l.settingsFile, err = menu.SettingsFile()
	if err == nil {
		l.shown, err = menu.ReadSettings(l.settingsFile)
	}
	l.flags.override(&l.shown)
	return l.shown, err
}

// override sets the controls that have a flag.
func (f clientFlags) override(s *menu.Settings) {
	s.Name = cmp.Or(f.Name, s.Name)
	s.Game = cmp.Or(f.Game, s.Game)
	s.Bots = cmp.Or(f.Hosting.Bots, s.Bots)
	s.MapPort = s.MapPort || f.Hosting.MapPort
	secret := command.RelaySecret()
	if relay := f.Hosting.Relay; relay != "" {
		if relay != s.Relay || secret != "" { // a remembered secret belongs to the remembered relay
			s.RelaySecret = secret
		}
		s.Relay, s.UseRelay = relay, true
	}
	s.RelaySecret = cmp.Or(s.RelaySecret, secret)
}

// Remember stores only what the user has changed: not what a flag has set, and nothing over another window's changes.
func (l *launcher) Remember(s menu.Settings) error {
	if l.settingsFile == "" {
		return errors.New("this user has no config folder")
	}
	stored, err := menu.ReadSettings(l.settingsFile)
	if err != nil {
		return err
	}
	takeIfChanged(&stored.Name, l.shown.Name, s.Name)
	takeIfChanged(&stored.Game, l.shown.Game, s.Game)
	takeIfChanged(&stored.Bots, l.shown.Bots, s.Bots)
	takeIfChanged(&stored.Audience, l.shown.Audience, s.Audience)
	takeIfChanged(&stored.MapPort, l.shown.MapPort, s.MapPort)
	takeIfChanged(&stored.UseRelay, l.shown.UseRelay, s.UseRelay)
	if s.Relay != l.shown.Relay || s.RelaySecret != l.shown.RelaySecret { // a secret belongs to its relay
		stored.Relay, stored.RelaySecret = s.Relay, s.RelaySecret
		if s.RelaySecret == command.RelaySecret() { // whoever put it there did not ask for a copy on disk
			stored.RelaySecret = ""
		}
	}
	if err := stored.Write(l.settingsFile); err != nil {
		return err
	}
	l.shown = s
	return nil
}

func takeIfChanged[T comparable](stored *T, before, now T) {
	if now != before {
		*stored = now
	}
}
