//go:build !linux

package display

func whyNoMonitor() error { return ErrNoDisplay }
