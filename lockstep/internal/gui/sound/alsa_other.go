//go:build !linux

package sound

func quietenALSA() {}
