package simulator_test

import (
	"fmt"
	"testing/fstest"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/manifest"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

// edition is one state of the game's file. Each version adds a column; a rule changes no table, and a look no rule.
// A picture changes no text, but for each fourth, which is none.
type edition struct{ hz, version, rule, look, picture int }

func (e edition) game() world.Game {
	var columns, migrations string
	for from := 1; from < e.version; from++ {
		columns += fmt.Sprintf(", since%d DEFAULT 0", from+1)
		migrations += fmt.Sprintf("-- @migrate %d\nUPDATE spare SET n = n + 100;\n", from)
	}
	const source = `-- @hz %d
		-- @version %d
		-- @setup
		CREATE TABLE seen(action, data CHECK (data IS NOT 'bad') %s);
		CREATE TABLE spare(n NOT NULL, ruled); INSERT INTO spare VALUES (0, 0);
		-- @on ` + trap + `
		INSERT INTO spare(n) VALUES (NULL);
		-- @on ` + wreck + `
		INSERT OR ROLLBACK INTO spare(n) VALUES (NULL);
		-- @on ` + count + `
		WITH RECURSIVE n(i) AS (SELECT :x UNION ALL SELECT i - 1 FROM n WHERE i > 0) SELECT min(i) FROM n;
		-- @system toil
		WITH RECURSIVE n(i) AS (SELECT total(y) FROM input UNION ALL SELECT i - 1 FROM n WHERE i > 0) SELECT min(i) FROM n;
		-- @system note
		INSERT INTO seen(action, data) SELECT action, substr(data, 1, 9) FROM input WHERE action != 'count' ORDER BY id;
		UPDATE spare SET ruled = ruled + %d;
		-- @draw
		SELECT 'rect' AS shape, %d AS x;
		%s`
	var image []byte
	if e.picture%4 != 3 {
		image = []byte("-- @image ship ship.png\n")
	}
	game, err := gamefile.Parse("ledger.sql", fmt.Appendf(image, source, e.hz, e.version, columns, e.rule, e.look, migrations))
	if err == nil {
		game.Files = fstest.MapFS{"ship.png": {Data: testkit.NoisePNG(byte(e.picture%5), 2)}}
		game, err = game.ReadAssets()
	}
	if err != nil {
		panic(err)
	}
	return game
}

// editionKey tells editions apart.
func editionKey(game world.Game) string { return game.Source + manifest.Encode(game.Assets) }

// reload edits the game that the host has, which after a change of host may be an earlier one than the last.
func (s *simulation) reload(edit func(*edition)) {
	host := s.host
	host.handle(func() {
		if host != s.host || !host.hosting || host.excuses.quit {
			return
		}
		next := s.editions[editionKey(host.node.Replica().World.Game())]
		edit(&next)
		game := next.game()
		s.editions[editionKey(game)] = next
		s.must(host.node.Reload(background, game))
	})
}
