//go:build !linux

package window

func whyNoMonitor() error { return ErrNoDisplay }
