package sound

import "github.com/ebitengine/purego"

// quietenALSA stops that library, if it is there, from writing a screenful to stderr when it finds no device.
func quietenALSA() {
	library, err := purego.Dlopen("libasound.so.2", purego.RTLD_LAZY|purego.RTLD_GLOBAL)
	if err != nil {
		return
	}
	setHandler, err := purego.Dlsym(library, "snd_lib_error_set_handler")
	if err != nil {
		return
	}
	purego.SyscallN(setHandler, purego.NewCallback(func() {}))
}
