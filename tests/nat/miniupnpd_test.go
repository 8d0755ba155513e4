//go:build linux

package nat_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The settings that leave miniupnpd one protocol.
const (
	onlyIGD1   = "enable_upnp=yes\nenable_natpmp=no\nforce_igd_desc_v1=yes"
	onlyIGD2   = "enable_upnp=yes\nenable_natpmp=no\nforce_igd_desc_v1=no"
	onlyNATPMP = "enable_upnp=no\nenable_natpmp=yes"
)

const miniupnpdSettings = `ext_ifname=wan
listening_ip=lan
ipv6_disable=yes
secure_mode=yes
uuid=00000000-0000-4000-8000-000000000001
upnp_table_name=mapped
upnp_nat_table_name=mapped
upnp_forward_chain=through
upnp_nat_chain=pre
upnp_nat_postrouting_chain=post
`

// mappedRules are the chains that miniupnpd fills. The router's own rules let in whatever those translate.
const mappedRules = `table inet mapped {
	chain through { }
	chain pre     { }
	chain post    { }
	chain hook_pre { type nat hook prerouting priority dstnat - 1; jump pre; }
}`

// miniupnpd lets the home map ports, with more lines of settings. After stop, the router has forgotten every mapping.
func (r *router) miniupnpd(settings ...string) (stop func()) {
	dir := r.t.TempDir()
	file := filepath.Join(dir, "miniupnpd.conf")
	text := miniupnpdSettings + strings.Join(settings, "\n") + "\n"
	must(r.t, os.WriteFile(file, []byte(text), 0o600))
	r.nft(mappedRules)
	kill := r.daemon("miniupnpd", "-d", "-f", file, "-P", filepath.Join(dir, "pid"))
	if slices.Contains(settings, onlyNATPMP) {
		r.awaitPort(5351)
	} else {
		r.awaitPort(1900)
	}
	return func() {
		kill()
		r.nft("delete table inet mapped")
	}
}

// miniupnpd's rules name the external port as bytes of the packet, or by name, according to the version of nft.
var mappingRule = regexp.MustCompile(`(?:dport|@th,16,16) (\w+) .*dnat ip to (\S+)`)

// mappings lists what the kernel forwards for miniupnpd, as in "7777>192.168.1.2:7777", in order and with spaces between.
func (r *router) mappings() string {
	var mappings []string
	for _, rule := range mappingRule.FindAllStringSubmatch(r.nft("list chain inet mapped pre"), -1) {
		var port int
		_, err := fmt.Sscan(rule[1], &port)
		must(r.t, err)
		mappings = append(mappings, fmt.Sprintf("%d>%s", port, rule[2]))
	}
	slices.Sort(mappings)
	return strings.Join(mappings, " ")
}
