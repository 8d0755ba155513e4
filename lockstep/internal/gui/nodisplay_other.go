//go:build !linux

package gui

func whyNoMonitor() error { return ErrNoDisplay }
