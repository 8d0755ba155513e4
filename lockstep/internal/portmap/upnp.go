package portmap

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"strings"
	"time"

	"github.com/huin/goupnp/soap"
)

const (
	// label is what the router's list of mappings shows.
	label = "Tickbase"
	// maxPortsTried bounds the search for a port that is free.
	maxPortsTried = 16
	// firstUserPort is the lowest that most routers give out.
	firstUserPort = 1024
)

// The UPnP error codes that change what is done next.
const (
	codeInvalidAction       = 401
	codeNotImplemented      = 602
	codeNotAuthorized       = 606
	codeConflict            = 718
	codeOnlyPermanentLeases = 725
	codeOtherMechanism      = 729
)

// connection is what the WAN services of IGD 1 and 2 have in common.
type connection interface {
	GetExternalIPAddressCtx(ctx context.Context) (string, error)
	GetSpecificPortMappingEntryCtx(ctx context.Context, remote string, port uint16, protocol string) (
		localPort uint16, localAddr string, enabled bool, label string, seconds uint32, err error)
	AddPortMappingCtx(ctx context.Context, remote string, port uint16, protocol string,
		localPort uint16, localAddr string, enabled bool, label string, seconds uint32) error
	DeletePortMappingCtx(ctx context.Context, remote string, port uint16, protocol string) error
}

// upnpRouter speaks UPnP. Some routers let anyone replace or delete any mapping, so it looks before it does either.
type upnpRouter struct {
	connection connection
	local      netip.AddrPort
	// port is the last that the router was asked to map and did not refuse, or 0.
	port uint16
}

// owner says whose an external port is.
type owner int

const (
	nobody owner = iota
	us
	// user is a lasting mapping to this very port, which someone set up by other means.
	user
	another
	// untold is the answer of a router that cannot look mappings up.
	untold
)

func (r *upnpRouter) outside(ctx context.Context) (netip.Addr, error) {
	text, err := r.connection.GetExternalIPAddressCtx(ctx)
	addr, _ := netip.ParseAddr(strings.TrimSpace(text)) // empty if it has none
	return addr, asRefusal(err)
}

func (r *upnpRouter) forward(ctx context.Context, wanted uint16) (uint16, time.Duration, error) {
	var refusal error = &refusedError{reason: "every port that was tried belongs to someone else"}
	// The order is fixed, so that a restarted host gets the port that its invite names.
	for port, tried := wanted, 0; tried < maxPortsTried; port, tried = nextPort(port), tried+1 {
		owner, err := r.ownerOf(ctx, port)
		switch {
		case err != nil:
			return 0, 0, err
		case owner == user:
			return port, lease, nil
		case owner == another:
			continue
		}
		err = r.add(ctx, port)
		switch faultCode(err) {
		case codeConflict, codeOtherMechanism, codeNotAuthorized:
			refusal = asRefusal(err)
		default:
			return port, lease, asRefusal(err)
		}
	}
	return 0, 0, refusal
}

func nextPort(port uint16) uint16 {
	if port == math.MaxUint16 {
		return firstUserPort
	}
	return max(port+1, firstUserPort)
}

func (r *upnpRouter) add(ctx context.Context, port uint16) error {
	addFor := func(seconds uint32) error {
		return r.connection.AddPortMappingCtx(ctx, "", port, "UDP", r.local.Port(), r.local.Addr().String(), true, label, seconds)
	}
	err := addFor(uint32(lease / time.Second))
	if faultCode(err) == codeOnlyPermanentLeases {
		err = addFor(0)
	}
	if faultCode(err) == 0 {
		r.port = port // even without an answer, it may have been mapped
	}
	return err
}

func (r *upnpRouter) ownerOf(ctx context.Context, port uint16) (owner, error) {
	localPort, localAddr, enabled, itsLabel, seconds, err := r.connection.GetSpecificPortMappingEntryCtx(ctx, "", port, "UDP")
	switch code := faultCode(err); {
	case code == codeInvalidAction || code == codeNotImplemented:
		return untold, nil
	case code != 0:
		return nobody, nil
	case err != nil:
		return untold, err
	case localPort != r.local.Port() || localAddr != r.local.Addr().String():
		return another, nil
	case seconds != 0 || itsLabel == label:
		return us, nil
	case enabled:
		return user, nil
	}
	return another, nil
}

func (r *upnpRouter) remove(ctx context.Context) {
	if r.port == 0 {
		return
	}
	if owner, err := r.ownerOf(ctx, r.port); err == nil && (owner == us || owner == untold) {
		_ = r.connection.DeletePortMappingCtx(ctx, "", r.port, "UDP") // if this fails, the lease runs out
	}
}

// faultCode is the code with which the router said no, or 0.
func faultCode(err error) int {
	if fault, ok := errors.AsType[*soap.SOAPFaultError](err); ok {
		return fault.Detail.UPnPError.Errorcode
	}
	return 0
}

func asRefusal(err error) error {
	if fault, ok := errors.AsType[*soap.SOAPFaultError](err); ok {
		detail := fault.Detail.UPnPError
		return &refusedError{reason: fmt.Sprintf("UPnP error %d, %s", detail.Errorcode, detail.ErrorDescription)}
	}
	return err
}
