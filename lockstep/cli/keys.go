package cli

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tickbase/tickbase/lockstep/internal/transport"
)

// keyFor returns the path of a name's key in the user's config folder, and makes the key if it is missing.
// The file is named by a hash, since a name can be any text.
func keyFor(name string) (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(name))
	path := filepath.Join(dir, "tickbase", "keys", fmt.Sprintf("%x.key", sum[:16]))
	if _, err := transport.LoadIdentity(path); err != nil {
		return "", err
	}
	return path, nil
}
