package skirmish_test

import (
	"runtime"
	"testing"

	"github.com/tickbase/tickbase/world"
)

// reinforce brings both armies up to 2,500, in ranks on their side of the river, and bound for the other.
const reinforce = `
INSERT INTO spawn(name, seat, x, y, goal_x, goal_y)
SELECT iif(value % 3, 'soldier', 'archer'), seat.id,
  1344 + (2 * team - 3) * (40 + value / 72 * 25), 60 + value % 72 * 25, 1344 - (2 * team - 3) * 600, 60 + value % 72 * 25
FROM seat, generate_series((SELECT count(*) FROM Walker JOIN Body USING (entity_id) WHERE Body.team = seat.team), 2499)
WHERE has_base`

// Each round is a second of play. The fallen are replaced between rounds.
func BenchmarkFiveThousandUnitsInBattle(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	f := battle(b)
	f.exec("UPDATE Body SET hp = 1e9 WHERE entity_id IN (SELECT entity_id FROM Building);" + reinforce)
	f.run(10 * hz)
	fighting := 0.0
	for b.Loop() {
		b.StopTimer()
		f.exec(reinforce)
		fighting += f.number("SELECT sum(engaged) FROM Fighter")
		b.StartTimer()
		f.run(hz)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
	b.ReportMetric(fighting/float64(b.N), "units-striking")
}

// The picture is that of a player's base, two minutes into a game of four bots.
func BenchmarkAPicture(b *testing.B) {
	f := newField(b, 1, 4)
	f.playUntil("SELECT uptime > 120 FROM time", 125, 1, 2, 3, 4)
	local := world.Local{Player: 1}
	var shapes []world.Shape
	for b.Loop() {
		shapes = f.picture(&local)
	}
	b.ReportMetric(float64(len(shapes)), "shapes")
}
