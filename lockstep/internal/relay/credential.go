package relay

import (
	"crypto/hmac"
	"crypto/sha1" //nolint:gosec // TURN servers that share a secret all use it
	"encoding/base64"
	"strings"

	"github.com/pion/turn/v5"
)

// expiry is in January 2038, the latest time that coturn 4.6 reads. A credential must name one, but this relay ignores it.
const expiry = "2147483647"

// The two kinds of user in a room.
const (
	hostPrefix  = "host-"
	guestPrefix = "guest-"
)

// Pass proves a user's name to a relay. The relay's secret cannot be worked out from it.
type Pass [sha1.Size]byte

// Credential lets a peer into one room of a relay. It has the form that coturn knows as use-auth-secret.
type Credential struct {
	user string
	pass Pass
}

// HostCredential is for the host of a room.
func HostCredential(secret, room string) Credential {
	return Credential{user: hostPrefix + room, pass: sign(secret, hostPrefix+room)}
}

// GuestPass is what an invite carries. It cannot take the host's place, nor enter another room.
func GuestPass(secret, room string) Pass { return sign(secret, guestPrefix+room) }

// GuestCredential is for whoever holds an invite.
func GuestCredential(pass Pass, room string) Credential {
	return Credential{user: guestPrefix + room, pass: pass}
}

func sign(secret, user string) Pass {
	mac := hmac.New(sha1.New, []byte(secret))
	mac.Write([]byte(Credential{user: user}.Username()))
	return Pass(mac.Sum(nil))
}

// Username is as TURN takes it.
func (c Credential) Username() string { return expiry + ":" + c.user }

// Password is as TURN takes it.
func (c Credential) Password() string { return base64.StdEncoding.EncodeToString(c.pass[:]) }

// keyFor tells pion what a request must be signed with.
func keyFor(secret string) turn.AuthHandler {
	return func(request *turn.RequestAttributes) (user string, key []byte, ok bool) {
		user, ok = strings.CutPrefix(request.Username, expiry+":")
		c := Credential{user: user, pass: sign(secret, user)}
		return user, turn.GenerateAuthKey(c.Username(), request.Realm, c.Password()), ok
	}
}

// roomOf reads a user's name. The room is empty for a name that Tickbase did not make.
func roomOf(user string) (room string, isHost bool) {
	if room, ok := strings.CutPrefix(user, hostPrefix); ok {
		return room, true
	}
	if room, ok := strings.CutPrefix(user, guestPrefix); ok {
		return room, false
	}
	return "", false
}
