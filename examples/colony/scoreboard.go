package colony

import (
	"fmt"
	"slices"

	"github.com/tickbase/tickbase/world"
)

const (
	hint = "Click food to send your ants  ·  Click a rival's nest to raid it  ·  Right-click removes a beacon"
	// mostCards is how many standings fit across the screen.
	mostCards = 6
)

type standing struct {
	PlayerID, Score, Ants, Wins int
	Name                        string
}

type roundState struct {
	Number, Goal, SecondsLeft int
	// Winner is 0 during play.
	Winner     int
	WinnerName string
}

func drawScoreboard(v *world.View) ([]world.Shape, error) {
	standings, err := world.Select[standing](v, `
		SELECT player_id, score, ants, wins, substr(name, 1, 10) AS name
		FROM Nest JOIN player ON player.id = player_id LEFT JOIN trophy USING (player_id)
		LEFT JOIN (SELECT player_id, count(*) AS ants FROM Ant GROUP BY player_id) USING (player_id)
		ORDER BY score DESC, player_id`)
	if err != nil {
		return nil, err
	}
	rounds, err := world.Select[roundState](v, `
		SELECT number, goal, CAST(max(0, ceil(started + seconds - ifnull(ended, uptime))) AS INTEGER) AS seconds_left,
			winner, substr(name, 1, 16) AS winner_name
		FROM round, time LEFT JOIN player ON player.id = winner`)
	if err != nil || len(rounds) == 0 {
		return nil, err
	}
	round := rounds[0]
	own := slices.IndexFunc(standings, func(s standing) bool { return s.PlayerID == v.Player })
	if own >= mostCards {
		standings[mostCards-1] = standings[own]
	}

	var c canvas
	c.rect(vector{}, vector{fieldWidth, 52}, faded(night, 0.8))
	c.text(vector{16, 6}, 22, fmt.Sprintf("%d:%02d", round.SecondsLeft/60, round.SecondsLeft%60), chalk)
	c.text(vector{16, 31}, 13, fmt.Sprintf("Round %d · first to %d", round.Number, round.Goal), faded(chalk, 0.6))
	for i, s := range standings[:min(len(standings), mostCards)] {
		drawCard(&c, vector{float64(184 + 184*i), 6}, s, round.Goal)
	}
	switch foot := (vector{middle.X, fieldHeight - 28}); {
	case round.Winner != 0:
		drawResult(&c, round, v.Player)
	case own >= 0:
		c.label(foot, 16, hint, faded(chalk, 0.7))
	case v.Player != 0:
		c.label(foot, 16, "Waiting for a free nest", faded(chalk, 0.7))
	}
	for i := range c {
		c[i].Screen = true
	}
	return c, nil
}

func drawCard(c *canvas, at vector, s standing, goal int) {
	const width = 156
	paint := colorOf(s.PlayerID)
	details := fmt.Sprintf("%d ants", s.Ants)
	if s.Ants == 1 {
		details = "1 ant"
	}
	if s.Wins > 0 {
		details += fmt.Sprintf(" · won %d", s.Wins)
	}
	c.text(at, 17, s.Name, paint)
	c.text(at.plus(vector{0, 19}), 13, details, faded(chalk, 0.6))
	c.text(at.plus(vector{width - 42, 5}), 24, fmt.Sprintf("%3d", s.Score), chalk)
	c.rect(at.plus(vector{0, 37}), vector{width, 4}, faded(paint, 0.2))
	c.rect(at.plus(vector{0, 37}), vector{width * clamp(float64(s.Score)/float64(goal)), 4}, paint)
}

func drawResult(c *canvas, round roundState, player int) {
	paint := colorOf(round.Winner)
	headline := round.WinnerName + " wins!"
	if round.Winner == player {
		headline = "You win!"
	}
	c.rect(vector{0, 290}, vector{fieldWidth, 140}, faded(night, 0.85))
	c.rect(vector{0, 290}, vector{fieldWidth, 2}, paint)
	c.rect(vector{0, 428}, vector{fieldWidth, 2}, paint)
	c.label(vector{middle.X, 308}, 64, headline, paint)
	c.label(vector{middle.X, 388}, 20, fmt.Sprintf("Round %d starts in a moment", round.Number+1), chalk)
}
