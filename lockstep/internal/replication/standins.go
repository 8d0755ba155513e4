package replication

import (
	"crypto/sha256"
	"fmt"

	"github.com/tickbase/tickbase/proto"
)

// KeylessHostKey is that of the seat of a host which was given no key file.
func KeylessHostKey() proto.Key { return standInKey("the host") }

// BotKey is that of the seat of a host's own bot.
func BotKey(number int) proto.Key { return standInKey(fmt.Sprint("bot ", number)) }

// standInKey marks a seat that goes to whoever hosts, or to one of its bots. Nobody can prove to have such a key.
func standInKey(owner string) proto.Key { return sha256.Sum256([]byte("tickbase seat of " + owner)) }
