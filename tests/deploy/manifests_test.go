package deploy_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/tickbase/tickbase/internal/testkit"
)

// node is a part of a manifest.
type node struct {
	t     *testing.T
	value any
}

func manifest(t *testing.T, file, kind string) node {
	for decoder := yaml.NewDecoder(strings.NewReader(read(t, file))); ; {
		document := node{t: t}
		must(t, decoder.Decode(&document.value))
		if document.text("kind") == kind {
			return document
		}
	}
}

// at follows a path of keys and indexes, such as "ports 0 name", which must exist.
func (n node) at(path string) node {
	n.t.Helper()
	for step := range strings.FieldsSeq(path) {
		fields, _ := n.value.(map[string]any)
		list, _ := n.value.([]any)
		n.value = fields[step]
		if i, err := strconv.Atoi(step); err == nil && i < len(list) {
			n.value = list[i]
		}
		if n.value == nil {
			n.t.Fatalf("the manifest lacks the %q of %q", step, path)
		}
	}
	return n
}

func (n node) text(path string) string { return fmt.Sprint(n.at(path).value) }

func (n node) words(path string) (words []string) {
	for _, word := range n.at(path).value.([]any) {
		words = append(words, word.(string))
	}
	return words
}

// checkPod checks what the pods of the host and the relay have in common.
func checkPod(t *testing.T, pod node, command commandLine) {
	container := pod.at("spec containers 0")
	testkit.Has(t, read(t, "Dockerfile"), "-t "+container.text("image")+" ")
	user := container.text("securityContext runAsUser") + ":" + container.text("securityContext runAsGroup")
	testkit.Equal(t, "the user", user, instruction(t, "USER"))
	testkit.Equal(t, "is root", strings.HasPrefix(user, "0:"), false)
	testkit.Equal(t, "the address to scrape", ":"+pod.text("metadata annotations prometheus.io/port"), command.value("--metrics"))
}

func TestTheFleetsHostGetsReadyOnThePortsThatItsSpecNames(t *testing.T) {
	server := manifest(t, "fleet.yaml", "Fleet").at("spec template spec")
	container := server.at("template spec containers 0")
	command := commandLine(slices.Concat(instructionsList(t, "ENTRYPOINT"), container.words("args")))
	checkPod(t, server.at("template"), command)
	testkit.Equal(t, "the game's address", ":"+server.text("ports 0 containerPort"), command.value("--listen"))
	testkit.Equal(t, "its protocol", server.text("ports 0 protocol"), "UDP")
	testkit.Equal(t, "the metrics' port", container.text("ports 0 containerPort"), command.port("--metrics"))
	testkit.Equal(t, "the capacity", server.text("counters players capacity"), command.value("--max-players"))
	testkit.Equal(t, "the folder for dumps", container.text("volumeMounts 0 mountPath"), linesAfter(t, "Dockerfile", "WORKDIR ")[1])

	sidecar := testkit.NewSidecar(t)
	sidecar.Schedule("node.example", testkit.GamePort{Name: "other", Port: 1}, testkit.GamePort{Name: server.text("ports 0 name"), Port: 7031})
	m := programs.NewMachine(t)
	m.Env = []string{sidecar.ServeOnLoopback()}
	command.start(t, m, imageFolder)
	testkit.Has(t, sidecar.AwaitState("Ready").InviteAtReady, "tickbase://node.example:7031/")
}

func TestTheAutoscalerAndTheAllocationNameTheFleet(t *testing.T) {
	fleet := manifest(t, "fleet.yaml", "Fleet").text("metadata name")
	testkit.Equal(t, "the autoscaler's", manifest(t, "fleet.yaml", "FleetAutoscaler").text("spec fleetName"), fleet)
	allocation := manifest(t, "allocation.yaml", "GameServerAllocation")
	testkit.Equal(t, "the allocation's", allocation.text("spec selectors 0 matchLabels agones.dev/fleet"), fleet)
}

func TestTheRelaysServiceLeadsToARelayThatPassesItsProbe(t *testing.T) {
	deployment, service := manifest(t, "relay.yaml", "Deployment").at("spec"), manifest(t, "relay.yaml", "Service").at("spec")
	pod := deployment.at("template")
	container := pod.at("spec containers 0")
	command := commandLine(slices.Concat(container.words("command"), container.words("args")))
	checkPod(t, pod, command)
	testkit.Equal(t, "relays", deployment.text("replicas"), "1")
	testkit.Equal(t, "the deployment's pods", deployment.text("selector matchLabels"), pod.text("metadata labels"))
	testkit.Equal(t, "the service's pods", service.text("selector"), pod.text("metadata labels"))
	testkit.Equal(t, "the service's port", service.text("ports 0 targetPort"), container.text("ports 0 name"))
	testkit.Equal(t, "the protocols", service.text("ports 0 protocol")+container.text("ports 0 protocol"), "UDPUDP")
	testkit.Equal(t, "the relay's address", ":"+container.text("ports 0 containerPort"), command.value("--listen"))
	testkit.Equal(t, "the probe's port", container.text("livenessProbe httpGet port"), container.text("ports 1 name"))
	testkit.Equal(t, "the metrics' port", container.text("ports 1 containerPort"), command.port("--metrics"))

	m := programs.NewMachine(t)
	m.Env = []string{"TICKBASE_RELAY_SECRET=", container.text("env 0 name") + "=known to hosts"}
	_, listening := command.start(t, m, imageFolder)
	answer, err := http.Get("http://" + listening.Text("metrics") + container.text("livenessProbe httpGet path"))
	must(t, err)
	defer answer.Body.Close()
	testkit.Equal(t, "the probe's status", answer.StatusCode, http.StatusOK)
}
