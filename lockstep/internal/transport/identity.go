// Package transport carries a session's messages over QUIC.
package transport

import (
	"cmp"
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/tickbase/tickbase/lockstep/internal/filename"
	"github.com/tickbase/tickbase/proto"
)

const maxKeyFileBytes = 4096

// ErrNoKey is a key file with something else in it, or nothing.
var ErrNoKey = errors.New("it holds no Ed25519 key")

// Identity is a peer's private key. A host's invite secret derives from it.
type Identity struct {
	private ed25519.PrivateKey
}

// LoadIdentity reads a key file, and makes it if it is missing. Without a path, the key is new and not kept.
func LoadIdentity(path string) (Identity, error) {
	_, private, err := ed25519.GenerateKey(nil)
	if err != nil || path == "" {
		return Identity{private}, err
	}
	id, err := readKey(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = writeKey(path, private); err == nil {
			id, err = readKey(path)
		}
	}
	if err != nil {
		return id, fmt.Errorf("key file %s: %w", path, err)
	}
	return id, nil
}

func readKey(path string) (Identity, error) {
	file, err := os.Open(path)
	if err != nil {
		return Identity{}, errors.Unwrap(err)
	}
	text, err := io.ReadAll(io.LimitReader(file, maxKeyFileBytes))
	if err = errors.Join(errors.Unwrap(err), file.Close()); err != nil {
		return Identity{}, err
	}
	if block, _ := pem.Decode(text); block != nil {
		key, _ := x509.ParsePKCS8PrivateKey(block.Bytes)
		if private, ok := key.(ed25519.PrivateKey); ok {
			return Identity{private}, nil
		}
	}
	return Identity{}, fmt.Errorf("%w: name a file that does not exist yet, and one is made", ErrNoKey)
}

// writeKey makes the file appear whole, and never replaces one that another process just made.
func writeKey(path string, private ed25519.PrivateKey) error {
	der, err := x509.MarshalPKCS8PrivateKey(private)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filename.Dir(path), 0o700); err != nil {
		return err
	}
	draft := path + "." + rand.Text()
	file, err := os.OpenFile(draft, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err == nil { // synced, since a key that a power cut has emptied would stop every later start
		err = cmp.Or(pem.Encode(file, &pem.Block{Type: "PRIVATE KEY", Bytes: der}), file.Sync(), file.Close())
	}
	if err != nil {
		return errors.Unwrap(err)
	}
	if err := os.Link(draft, path); err != nil && !errors.Is(err, fs.ErrExist) {
		return os.Rename(draft, path) // a file system without links
	}
	return os.Remove(draft)
}

// Key is the public key.
func (id Identity) Key() proto.Key { return proto.Key(id.private.Public().(ed25519.PublicKey)) }

// Secret is what this host's invite carries.
func (id Identity) Secret() proto.Secret { return proto.Secret(id.derive("invite secret")) }

// Bot is the identity of this host's own bot of a number. A later host knows that by its key, also after this one has restarted.
func (id Identity) Bot(number int) Identity {
	return Identity{ed25519.NewKeyFromSeed(id.derive(fmt.Sprint("bot ", number)))}
}

func (id Identity) derive(purpose string) []byte {
	key, _ := hkdf.Key(sha256.New, id.private.Seed(), nil, "tickbase "+purpose, sha256.Size) // fails only on a wrong length
	return key
}

// tlsConfig proves this key to the other side, and has it prove its own to check.
// No authority is involved: the invite says which host to expect.
func (id Identity) tlsConfig(check func(proto.Key) error) (*tls.Config, error) {
	template := &x509.Certificate{}
	der, err := x509.CreateCertificate(rand.Reader, template, template, id.private.Public(), id.private)
	if err != nil {
		return nil, err
	}
	return &tls.Config{
		Certificates:           []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: id.private}},
		NextProtos:             []string{"tickbase"},
		ServerName:             "tickbase",
		MinVersion:             tls.VersionTLS13,
		ClientAuth:             tls.RequireAnyClientCert,
		InsecureSkipVerify:     true, //nolint:gosec // VerifyConnection checks the key instead
		SessionTicketsDisabled: true,
		// One packet each way makes a handshake far likelier to survive a lossy link.
		CurvePreferences: []tls.CurveID{tls.X25519},
		VerifyConnection: func(state tls.ConnectionState) error {
			key, err := peerKey(state)
			if err != nil {
				return err
			}
			return check(key)
		},
	}, nil
}

func peerKey(state tls.ConnectionState) (proto.Key, error) {
	if len(state.PeerCertificates) > 0 {
		if key, ok := state.PeerCertificates[0].PublicKey.(ed25519.PublicKey); ok {
			return proto.Key(key), nil
		}
	}
	return proto.Key{}, errors.New("the other side has no Ed25519 key")
}
