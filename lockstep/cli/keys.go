package cli

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tickbase/tickbase/lockstep/internal/transport"
)

// keyFor returns the path of a name's key in the user's config folder, and makes the key if it is missing.
func keyFor(name string) (string, error) {
	path, err := keyPath(name)
	if err != nil {
		return "", err
	}
	if _, err := transport.LoadIdentity(path); err != nil {
		return "", err
	}
	return path, nil
}

// keyPath names the file by a hash, since a name can be any text.
func keyPath(name string) (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(name))
	return filepath.Join(dir, "tickbase", "keys", fmt.Sprintf("%x.key", sum[:16])), nil
}
