package commands_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

func TestANewGameInGoBuildsAndPassesItsTestsAndTickvet(t *testing.T) {
	testkit.Long(t)
	const script = `tickbase new 'my games/ants' --go && cd 'my games/ants'
		go test -v && go tool tickvet ./...
		go run . client --headless --bot --listen 127.0.0.1:0 --speed 64 --ticks 60
		! DISPLAY= go run .`
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = newMachine(t).Dir
	cmd.Env = append(os.Environ(), "PATH="+pathWithPrograms())
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	testkit.Has(t, string(output), "PASS: TestTheRules/running_to_the_coin_collects_it", "ended at tick 60")
	testkit.Has(t, string(output), "the menu needs a window")
}
