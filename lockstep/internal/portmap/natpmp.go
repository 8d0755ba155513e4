package portmap

import (
	"context"
	"fmt"
	"net/netip"
	"time"

	natpmp "github.com/jackpal/go-nat-pmp"
)

// natpmpWithin bounds one request, which no context can interrupt. It is time for two sends.
const natpmpWithin = 700 * time.Millisecond

// natpmpRouter speaks NAT-PMP. The router itself picks a free port, and lets a machine touch only its own mappings.
type natpmpRouter struct {
	client    *natpmp.Client
	localPort int
}

func findNATPMP(_ context.Context, p path) (router, error) {
	client := natpmp.NewClientWithLocalAndTimeout(p.gateway.AsSlice(), p.local.Addr().AsSlice(), natpmpWithin)
	return natpmpRouter{client: client, localPort: int(p.local.Port())}, nil
}

func (r natpmpRouter) outside(ctx context.Context) (netip.Addr, error) {
	if ctx.Err() != nil {
		return netip.Addr{}, ctx.Err()
	}
	answer, err := r.client.GetExternalAddress()
	if err != nil {
		return netip.Addr{}, readNATPMPError(err)
	}
	return netip.AddrFrom4(answer.ExternalIPAddress), nil
}

func (r natpmpRouter) forward(ctx context.Context, wanted uint16) (uint16, time.Duration, error) {
	if ctx.Err() != nil {
		return 0, 0, ctx.Err()
	}
	answer, err := r.client.AddPortMappingWithDuration("udp", r.localPort, int(wanted), lease)
	if err != nil {
		return 0, 0, readNATPMPError(err)
	}
	if answer.MappedExternalPort == 0 || answer.PortMappingLifetimeInSeconds == 0 {
		return 0, 0, &refusedError{reason: "NAT-PMP granted no port"}
	}
	return answer.MappedExternalPort, time.Duration(answer.PortMappingLifetimeInSeconds) * time.Second, nil
}

func (r natpmpRouter) remove(context.Context) {
	_, _ = r.client.AddPortMapping("udp", r.localPort, 0, 0) // if this fails, the lease runs out
}

// readNATPMPError gives a type to the router's result code, which the library has only as text.
func readNATPMPError(err error) error {
	const notAuthorized, networkFailure, outOfResources = 2, 3, 4
	var code int
	_, _ = fmt.Sscanf(err.Error(), "Non-zero result code %d", &code)
	switch code {
	case notAuthorized:
		return &refusedError{reason: "NAT-PMP: not authorized"}
	case networkFailure:
		return &notPublicError{}
	case outOfResources:
		return &refusedError{reason: "NAT-PMP: no port is free"}
	}
	return err
}
