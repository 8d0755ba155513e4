package simulator_test

import (
	"fmt"

	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

// edition is one state of the game's file. Each version adds a column; a rule changes no table, and a look no rule.
type edition struct{ hz, version, rule, look int }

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
	game, err := gamefile.Parse("ledger.sql", fmt.Appendf(nil, source, e.hz, e.version, columns, e.rule, e.look, migrations))
	if err != nil {
		panic(err)
	}
	return game
}

// reload edits the game that the host has, which after a change of host may be an earlier one than the last.
func (s *simulation) reload(edit func(*edition)) {
	host := s.host
	host.handle(func() {
		if host != s.host {
			return
		}
		next := s.editions[host.node.Replica().World.Game().Source]
		edit(&next)
		game := next.game()
		s.editions[game.Source] = next
		s.must(host.node.Reload(background, game))
	})
}
