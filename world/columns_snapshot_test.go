package world_test

// Component tables in the hash, snapshots, history and the size limit.

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

func TestTheHashOfAComponentSeesEveryCellAndNoHistory(t *testing.T) {
	w := fromGo(t, army)
	start := w.TableHashes()
	for change, back := range map[string]string{
		"UPDATE Soldier SET target = 0 WHERE team = 7":         "UPDATE Soldier SET target = NULL",
		"UPDATE Soldier SET hp = 60.00000000000001":            "UPDATE Soldier SET hp = 60 WHERE entity_id IN (2, 5000)",
		"UPDATE Soldier SET team = 15 - team":                  "UPDATE Soldier SET team = 15 - team + 0 * random()",
		"UPDATE Soldier SET team = target, target = team":      "UPDATE Soldier SET team = target, target = team",
		"DELETE FROM Soldier WHERE team = 8":                   "INSERT INTO Soldier(entity_id, team) VALUES (5000, 8)",
		"INSERT INTO Soldier(entity_id) VALUES (1)":            "DELETE FROM Soldier WHERE team IS NULL",
		"REPLACE INTO Soldier(entity_id, team) VALUES (2, -7)": "UPDATE Soldier SET team = abs(team)",
	} {
		must(t, w.Exec(background, change))
		testkit.Equal(t, change, fmt.Sprint(w.TableHashes().Differing(start)), "[Soldier]")
		testkit.Equal(t, "the hash from scratch", restored(t, w).Hash(), w.Hash())
		must(t, w.Exec(background, back))
		testkit.Equal(t, back, fmt.Sprint(w.TableHashes().Differing(start)), "[]")
	}
	// Recordings depend on these.
	testkit.Equal(t, "hashes", fmt.Sprintf("%x %x", start["Position"], start["Soldier"]), "28697f6c40950191 1692f586107d7a24")
}

func TestADifferenceInAComponentIsNamedToTheCell(t *testing.T) {
	ours, theirs := fromGo(t, army), fromGo(t, army)
	must(t, theirs.Exec(background, "UPDATE Soldier SET target = 3 WHERE team = 8; DELETE FROM Position WHERE entity_id = 2"))
	var found []string
	tables, err := ours.Freeze().Compare(background, theirs.Freeze(), world.Limits{}, nil, func(table string, d world.Difference) {
		found = append(found, fmt.Sprint(table, " ", d.RowID, " ", d.Column, d.Ours, d.Theirs))
	})
	must(t, err)
	testkit.Equal(t, "differences", fmt.Sprint(tables, found), "[Position Soldier] [Position 2 [2 3 4] [] Soldier 5000 target[<nil>] [3]]")
}

func TestHistoryKeepsComponentsWithinItsLimit(t *testing.T) {
	const count, tickBytes = 10_000, 3 * 8 * 10_000
	w := fromGo(t, crowd(count, 1), world.SQL("move", movement),
		world.SQL("die", "DELETE FROM entity WHERE id = (SELECT tick * 77 FROM time)"))
	w.History().Keep(6 * tickBytes)
	var snapshots [][]byte
	for range 10 {
		snapshots = append(snapshots, w.Snapshot())
		steps(t, w, 1)
		testkit.Equal(t, "within the limit", w.History().Bytes() <= 6*tickBytes, true)
	}
	must(t, w.Exec(background, "DROP TABLE Position"))
	for tick := int64(7); tick < 10; tick++ {
		testkit.Equal(t, "frozen", bytes.Equal(bytesOf(t, w.History().Freeze(tick)), snapshots[tick]), true)
	}
	testkit.Equal(t, "an early tick is forgotten", bytesOf(t, w.History().Freeze(1)) == nil, true)
	testkit.Equal(t, "but not its hashes", w.History().TableHashes(1)["Position"] != 0, true)
}

func TestFrozenWorldsShareTheColumnsThatRest(t *testing.T) {
	w := fromGo(t, crowd(50_000, 1), world.SQL("rise", "UPDATE Position SET z = z + 1"))
	first := w.Freeze()
	steps(t, w, 1)
	if apart := w.Freeze().SizeBeyond(first); apart < 8*50_000 || apart > 10*50_000 {
		t.Errorf("%d bytes are not shared, for one column of six", apart)
	}
}

func TestComponentsGiveBackTheirMemory(t *testing.T) {
	before := sqlite.MemoryUsed()
	w := fromGo(t, crowd(50_000, 1), world.SQL("move", movement))
	w.History().Keep(64 << 20)
	steps(t, w, 30)
	busy := sqlite.MemoryUsed() - before
	w.History().Keep(1)
	steps(t, w, 130)
	if idle := sqlite.MemoryUsed() - before; idle > busy/4 {
		t.Errorf("%d bytes with history, and still %d without", busy, idle)
	}
	w.Close()
	testkit.Equal(t, "bytes left after Close", sqlite.MemoryUsed()-before, 0)
}

func TestComponentsCountTowardTheSizeLimit(t *testing.T) {
	const file = `-- @setup
		CREATE VIRTUAL TABLE Big USING component(a REAL, b REAL, c REAL, d REAL, e INTEGER);
		-- @system grow
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 500) INSERT INTO entity(name) SELECT NULL FROM n;
		INSERT OR IGNORE INTO Big(entity_id) SELECT id FROM entity;`
	limits := world.Limits{WorldBytes: 512 << 10}
	w, err := load(file, limits)
	must(t, err)
	defer w.Close()
	for err == nil {
		err = w.Step(background)
	}
	testkit.Equal(t, fmt.Sprint(err, " is ErrFull"), errors.Is(err, world.ErrFull), true)
	size := int64(w.Size())
	testkit.Equal(t, "it came near the limit", size <= limits.WorldBytes && size > limits.WorldBytes*9/10, true)
	testkit.Equal(t, "the snapshot is no larger", len(w.Snapshot()) <= w.Size()+16, true)

	twin, err := world.Restore(background, w.Game(), w.Snapshot(), world.Options{Limits: world.Limits{WorldBytes: size}})
	must(t, err)
	twin.Close()
	_, err = world.Restore(background, w.Game(), w.Snapshot(), world.Options{Limits: world.Limits{WorldBytes: size - 1}})
	testkit.Equal(t, "a smaller limit refuses it", errors.Is(err, world.ErrFull) && !errors.Is(err, world.ErrDamaged), true)
	testkit.Equal(t, "and cannot be set", errors.Is(w.SetLimits(world.Limits{WorldBytes: size - 1}), world.ErrFull), true)
}

func TestAnyDamageToASnapshotsComponentsIsRefused(t *testing.T) {
	w := fromGo(t, army)
	sound := w.Snapshot()
	const page, tail, seed = 4096, 16, 8
	start := len(sound) - tail - page
	damaged := [][]byte{
		sound[:start+seed], sound[:len(sound)-seed],
		bytes.Join([][]byte{sound[:start+page], make([]byte, page), sound[start+page:]}, nil),
	}
	for at := start; at < len(sound)-seed; at += 1 + max(at-start-250, 0)/8 {
		flipped := bytes.Clone(sound)
		flipped[at] ^= 1 << (at % 8)
		damaged = append(damaged, flipped)
	}
	for i, snapshot := range damaged {
		_, err := world.Restore(background, w.Game(), snapshot, world.Options{})
		testkit.Equal(t, fmt.Sprint("case ", i, ", ", err, ", is ErrDamaged"), errors.Is(err, world.ErrDamaged), true)
	}
}

func TestAFewSurvivorsAndAnIdleGridHoldLittleMemory(t *testing.T) {
	w := fromGo(t, crowd(1, 1))
	before := sqlite.MemoryUsed()
	for range 30 {
		must(t, w.Exec(background, `
			WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 4096) INSERT INTO entity(name) SELECT 'wave' FROM n;
			INSERT INTO Position SELECT id, id, id, id FROM entity WHERE name = 'wave';
			SELECT count(*) FROM Position a JOIN Position b ON b.x = a.y;
			UPDATE entity SET name = NULL WHERE id = (SELECT max(id) FROM entity);
			DELETE FROM entity WHERE name = 'wave'`))
	}
	steps(t, w, 130)
	if grown := sqlite.MemoryUsed() - before; grown > 200<<10 {
		t.Errorf("30 more entities hold %d bytes", grown)
	}
}
