package commands_test

// The fenced blocks of README.md and docs/ are run. Each page's go in order, in the folder that "tickbase new ants" makes.
// A comment on the line above a block says how:
//
//	none           sql: a whole game, which must pass its tests and "check run". go: declarations, which must pass "go vet"
//	file: NAME     the same for sql, saved under that name
//	add to: NAME   the same, at the end of that file
//	run            a script, which must succeed
//	prints         parts of what the last script printed, one a line
//	start          commands that go on until they are stopped. Each must come up, here on loopback and with no window
//	not run: WHY   only the flags of its tickbase commands are tried

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

var (
	fenced = regexp.MustCompile("(?s)(?:<!-- ([^\n]*) -->\n *)?```(\\w*)\n(.*?)```")
	// A test must not reach the router or the network of the machine that it runs on.
	leavesLoopback = regexp.MustCompile(`--(lan|list|map-port|agones)\b|example\.com`)
	// goImports are the packages that a block of Go may use.
	goImports = []string{
		"embed", "github.com/hajimehoshi/ebiten/v2", module + "/examples/colony", module + "/lockstep", module + "/lockstep/server",
		module + "/lockstep/window", module + "/world", module + "/world/asset",
	}
)

const module = "github.com/tickbase/tickbase"

func readDoc(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func manualPages(t *testing.T) []string {
	pages, err := filepath.Glob(harness.Path("docs/*.md"))
	must(t, err)
	return append(pages, harness.Path("README.md"))
}

type block struct{ how, argument, language, body string }

func blocksOf(t *testing.T, page string) (blocks []block) {
	for _, match := range fenced.FindAllStringSubmatch(readDoc(t, page), -1) {
		how, argument, _ := strings.Cut(match[1], ": ")
		blocks = append(blocks, block{how: how, argument: argument, language: match[2], body: match[3]})
	}
	return blocks
}

// step is what to do with the block, or nil if its comment does not suit it.
func (b block) step() func(*reader, block) {
	switch {
	case b.language == "sql" && slices.Contains([]string{"", "file", "add to"}, b.how):
		return (*reader).checkGame
	case b.language == "go" && b.how == "":
		return (*reader).vet
	case b.language == "sh" && b.how == "run":
		return (*reader).run
	case b.language == "sh" && b.how == "start":
		return (*reader).start
	case b.how == "prints":
		return (*reader).checkPrinted
	case b.how == "not run" && b.argument != "":
		return (*reader).tryFlags
	}
	return nil
}

func TestEveryBlockOfTheManualIsRunOrSaysWhyNot(t *testing.T) {
	for _, page := range manualPages(t) {
		for _, b := range blocksOf(t, page) {
			if b.step() == nil {
				t.Errorf("%s: this block needs one of the comments that docs_test.go lists:\n%s", page, b.body)
			}
		}
	}
}

func TestTheManualsExamplesWork(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	for _, page := range manualPages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			r := newReader(t)
			for _, b := range blocksOf(t, page) {
				if step := b.step(); step != nil {
					t.Logf("the block that begins %.60q", b.body)
					step(r, b)
				}
			}
		})
	}
}

func TestTheManualNamesOnlyFlagsThatExist(t *testing.T) {
	r := newReader(t)
	const commands = `new host client relay 'check run' 'check test' 'check net' 'check load' 'check sql'`
	help := r.shell("for command in " + commands + "; do tickbase $command --help; done")
	flag := regexp.MustCompile(`--[a-z][a-z-]*`)
	known := flag.FindAllString(help, -1)
	ours := regexp.MustCompile("`(--|tickbase |host |client |check )[^`\n]*`")
	for _, page := range manualPages(t) {
		quoted := ours.FindAllString(fenced.ReplaceAllString(readDoc(t, page), ""), -1)
		for _, name := range flag.FindAllString(strings.Join(quoted, " "), -1) {
			if !slices.Contains(known, name) {
				t.Errorf("%s names the flag %s, which no command has", page, name)
			}
		}
	}
}

// reader follows one page.
type reader struct {
	*harness.Machine
	t *testing.T
	// printed is the output of the last script; invite and relay are the addresses of what was last started.
	printed, invite, relay string
}

func newReader(t *testing.T) *reader {
	r := &reader{Machine: newMachine(t), t: t}
	r.Env = []string{"TICKBASE_RELAY_SECRET=for the manual"}
	r.shell(`tickbase new ants && cd ants && cp "$TICKBASE"/examples/skirmish/assets/gold.wav "$TICKBASE"/examples/skirmish/assets/tune.wav .`)
	return r
}

// shell runs a script, and stays in the folder where that ends.
func (r *reader) shell(script string) string {
	scratch := r.t.TempDir()
	const keepOutOfTheUsersCache = `export GOCACHE="$(go env GOCACHE)" XDG_CACHE_HOME="$0"`
	cmd := exec.Command("sh", "-ec", keepOutOfTheUsersCache+"\n"+script+"\n"+`printf %s "$PWD" >"$0/folder"`, scratch)
	cmd.Dir = r.Dir
	cmd.Env = append(os.Environ(), "TICKBASE="+harness.Path("."), "PATH="+pathWithPrograms(), "DISPLAY=", "WAYLAND_DISPLAY=")
	output, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%v\n%s", err, output)
	}
	r.Dir = readDoc(r.t, filepath.Join(scratch, "folder"))
	return string(output)
}

func (r *reader) run(b block) {
	testkit.Equal(r.t, "what would leave loopback", leavesLoopback.FindString(b.body), "")
	r.printed = r.shell(b.body)
}

func (r *reader) checkPrinted(b block) { testkit.Has(r.t, r.printed, strings.Split(b.body, "\n")...) }

func (r *reader) checkGame(b block) {
	name, text := b.argument, b.body
	switch b.how {
	case "":
		name = "example.sql"
	case "add to":
		text = readDoc(r.t, filepath.Join(r.Dir, name)) + text
	}
	r.WriteFile(name, text)
	if strings.Contains(text, "@test") || strings.Contains(text, "_test.sql") {
		r.Check(0, "test", name)
	}
	testkit.Equal(r.t, "warnings", r.Check(0, "run", name, "--ticks", "200")["warnings"], nil)
}

func (r *reader) vet(b block) {
	source := "package example\n"
	for _, path := range goImports {
		name := filepath.Base(strings.TrimSuffix(path, "/v2"))
		if regexp.MustCompile(`\b` + name + `\.[A-Z]`).MatchString(b.body) {
			source += `import "` + path + `"` + "\n"
		}
	}
	r.WriteFile("example.go", source+b.body)
	must(r.t, harness.Go(nil, "vet", filepath.Join(r.Dir, "example.go")))
}

// start leaves a relay running for the page's later blocks, and stops the peers.
func (r *reader) start(b block) {
	var peers []*harness.Process
	for line := range strings.Lines(b.body) {
		line, _, _ = strings.Cut(line, "#")
		if strings.HasPrefix(line, "export TICKBASE_RELAY_SECRET=") {
			continue // the reader has its own
		}
		joins := strings.Contains(line, "INVITE")
		line = strings.NewReplacer("INVITE", r.invite, "relay.example.com", r.relay).Replace(line)
		testkit.Equal(r.t, "what would leave loopback", leavesLoopback.FindString(line), "")
		words := strings.Fields(line)
		testkit.Equal(r.t, line+" is a command of tickbase", len(words) > 1 && words[0] == "tickbase", true)
		if words[1] == "client" {
			words = append(words, "--headless")
		}
		if !joins {
			words = append(words, "--listen", "127.0.0.1:0")
		}
		p := r.Start(words[0], words[1:]...)
		if words[1] == "relay" {
			r.relay = p.Await("event=listening").Text("addr")
			continue
		}
		if !joins {
			r.invite = p.Take("event=listening").Text("invite")
		}
		p.Await("event=ready")
		peers = append(peers, p)
	}
	for _, p := range slices.Backward(peers) {
		testkit.Equal(r.t, "exit status", p.Say("quit").Exit(), 0)
		testkit.Equal(r.t, "errors", p.Count("event=error"), 0)
	}
}

// tryFlags relies on --help, which ends a command once its other arguments have parsed.
func (r *reader) tryFlags(b block) {
	body := strings.ReplaceAll(b.body, " my-registry/tickbase:1 --", "\ntickbase host --") // the image's program is the host
	for _, command := range regexp.MustCompile(`(?m)^(?:bin/)?(tickbase\b[^#\n]*)`).FindAllStringSubmatch(body, -1) {
		r.shell(command[1] + " --help")
	}
}
