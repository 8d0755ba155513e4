package store_test

// Random schemas, data and statements, for components and for the STRICT tables that they stand for.

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

type column struct {
	name, kind, fallback string
	notNull              bool
}

type table struct {
	name    string
	columns []column
}

// statement has one text for both worlds, unless the ordinary one needs its own.
type statement struct {
	sql, ordinary string
}

type generator struct {
	*rand.Rand
	tables []table
	ids    []int64
	// tame keeps to small numbers and no NULL, which is what the fast kernels take.
	tame bool
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

var (
	tameIntegers = strings.Fields("0 1 2 3 -1 -2 7 64 -64 1000")
	tameReals    = strings.Fields("0.0 -0.0 0.5 -0.5 1.0 2.0 -1.5 2.5 0.1 1e3 3.25 .49999999999999994")
	wildIntegers = strings.Fields(`NULL 9223372036854775807 -9223372036854775808 9223372036854775806 9007199254740993 -9007199254740993
		4294967296 3037000500 0x7ff 63 -63`)
	wildReals = strings.Fields(`NULL 9e999 -9e999 1e308 -1e308 5e-324 9223372036854775808.0 -9223372036854775808.0 9007199254740992.0
		4503599627370497.5 1e-200 1e19`)
	notNumbers = []string{"'7'", "' 2.5 '", "'1e2'", "'abc'", "''", "x'31'", "'9223372036854775808'"}
)

// valueOf suits a column of that kind, but may be NULL.
func (g *generator) valueOf(kind string) string {
	switch wild := !g.tame && g.oneIn(3); {
	case kind == "REAL" && wild:
		return pick(g, wildReals...)
	case kind == "REAL":
		return pick(g, tameReals...)
	case wild:
		return pick(g, wildIntegers...)
	}
	return pick(g, tameIntegers...)
}

func (g *generator) value() string {
	if !g.tame && g.oneIn(30) {
		return pick(g, notNumbers...)
	}
	return g.valueOf(pick(g, "REAL", "INTEGER"))
}

func (g *generator) id() string {
	if g.oneIn(12) {
		return pick(g, "NULL", "2.0", "2.5", "'3'", "'x'", "77777", "9e999")
	}
	return fmt.Sprint(pick(g, g.ids...))
}

func newGenerator(seed uint64) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 12))}
	g.tame = g.oneIn(3)
	for _, name := range []string{"A", "B", "C"} {
		t := table{name: name}
		for i := range 1 + g.IntN(4) {
			c := column{name: fmt.Sprint(strings.ToLower(name), i), kind: pick(g, "REAL", "REAL", "INTEGER", "INT"), notNull: g.oneIn(5)}
			if g.oneIn(6) {
				c.fallback = pick(g, "60", "-2", "(1 + 2)", "1e1", "TRUE")
			}
			t.columns = append(t.columns, c)
		}
		g.tables = append(g.tables, t)
	}
	return g
}

// create has the ordinary table's own text, so that a fault in reading a definition shows too.
func (t table) create() statement {
	var own, ordinary []string
	for _, c := range t.columns {
		text := c.name + " " + c.kind
		if c.fallback != "" {
			text += " DEFAULT " + c.fallback
		}
		own, ordinary = append(own, text), append(ordinary, text)
		if c.notNull {
			own[len(own)-1] += " NOT NULL"
		}
		if c.notNull || c.fallback != "" {
			ordinary[len(ordinary)-1] += " NOT NULL"
		}
	}
	const key = "entity_id INTEGER PRIMARY KEY REFERENCES entity(id) ON DELETE CASCADE"
	return statement{
		sql:      fmt.Sprintf("CREATE VIRTUAL TABLE %s USING component(%s)", t.name, strings.Join(own, ", ")),
		ordinary: fmt.Sprintf("CREATE TABLE %s(%s, %s) STRICT", t.name, key, strings.Join(ordinary, ", ")),
	}
}

// setup makes runs of ids that are packed or far apart, and that cross the edges of chunks.
func (g *generator) setup() (script []statement) {
	add := func(format string, args ...any) {
		script = append(script, statement{sql: fmt.Sprintf(format, args...)})
	}
	for _, t := range g.tables {
		script = append(script, t.create())
	}
	add("CREATE TABLE one(k, r REAL); INSERT INTO one VALUES (%s, %s)", g.value(), g.valueOf("REAL"))
	add("CREATE TABLE several(k INTEGER PRIMARY KEY, v); INSERT INTO several VALUES (1, %s), (2, 1), (3, 2.5)", g.value())
	if g.oneIn(3) {
		add("CREATE UNIQUE INDEX by_name ON entity%s", pick(g, "(name)", "(upper(name) DESC) WHERE name > 'a'", "(name COLLATE NOCASE, id % 1)"))
	}
	if g.oneIn(3) { // it reads a component in the middle of a statement that deletes from it
		add(`CREATE TRIGGER goes BEFORE DELETE ON entity WHEN OLD.id %% 5 = 0 BEGIN
			UPDATE several SET v = (SELECT count(*) FROM (SELECT 1 FROM A WHERE entity_id <= OLD.id ORDER BY entity_id DESC LIMIT 9))
			WHERE k = 3 AND OLD.parent_id IS NULL; END`)
	}
	for range 1 + g.IntN(3) {
		first, apart := pick[int64](g, 1, 1, 4070, -30, 1<<40), pick[int64](g, 1, 1, 1, 3, 700)
		count := pick(g, 5, 40, 40, 150)
		if g.oneIn(25) {
			count = 8300
		}
		add(`WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
			INSERT OR IGNORE INTO entity(id) SELECT %d + i * %d FROM n`, count, first, apart)
		for range 10 {
			g.ids = append(g.ids, first+apart*g.Int64N(int64(count)))
		}
	}
	for _, t := range g.tables {
		script = append(script, g.fill(t))
	}
	return script
}

func (g *generator) fill(t table) statement {
	return g.insert(t, "OR IGNORE", t.columns, func(c column) string {
		choice := fmt.Sprintf("CASE CAST(rand(id, %d) * 9 AS INT)", g.IntN(1000))
		for i := range 7 {
			choice += fmt.Sprintf(" WHEN %d THEN %s", i, g.valueOf(c.kind))
		}
		if c.kind == "REAL" {
			return fmt.Sprintf("%s ELSE rand(id, '%s') * 20 - 10 END", choice, c.name)
		}
		return choice + " ELSE id % 50 END"
	}, fmt.Sprintf("SELECT id%%s FROM entity WHERE rand(id, %d) < %s", g.IntN(9), pick(g, "1", "1", "0.7", "0.1")))
}

// insert gives the ordinary table what the component makes of a NULL for a column with a default.
func (g *generator) insert(t table, or string, columns []column, value func(column) string, rows string) statement {
	var names, own, ordinary string
	for _, c := range columns {
		text := value(c)
		names, own = names+", "+c.name, own+", "+text
		if c.fallback != "" {
			text = fmt.Sprintf("coalesce(%s, %s)", text, c.fallback)
		}
		ordinary += ", " + text
	}
	head := fmt.Sprintf("INSERT %s INTO %s(entity_id%s) ", or, t.name, names)
	return statement{sql: head + strings.ReplaceAll(rows, "%s", own), ordinary: head + strings.ReplaceAll(rows, "%s", ordinary)}
}

var forms = strings.Split(`_ + _;_ + _ * _;_ - _ * _;_ - _;_ * _;_ / _;_ % _;- _;+ _;~ _;_ & _;_ | _;_ << _;_ >> _;`+
	`_ < _;_ <= _;_ > _;_ >= _;_ = _;_ == _;_ <> _;_ != _;_ AND _;_ OR _;NOT _;_ IS _;_ IS NOT _;_ IS NULL;_ ISNULL;_ NOT NULL;_ NOTNULL;`+
	`_ IS TRUE;_ IS NOT FALSE;_ IS DISTINCT FROM _;_ BETWEEN (_) AND _;_ NOT BETWEEN (_) AND _;_ IN (_, _);_ NOT IN (_);`+
	`(_);(_);(_);(_);CASE WHEN _ THEN _ END;CASE WHEN _ THEN _ WHEN _ THEN _ ELSE _ END;CASE _ WHEN _ THEN _ ELSE _ END;`+
	`iif(_, _, _);iif(_, _);min(_, _);max(_, _);max(_, _, _);min(_, _) / 2;abs(_);ifnull(_, _);coalesce(_, _, _);nullif(_, _);sign(_);`+
	`CAST(_ AS INTEGER);CAST(_ AS REAL);sqrt(_);sin(_);cos(_);exp(_);ln(_);floor(_);ceil(_);round(_);atan2(_, _);atan2(_, -1);hypot(_, _);`+
	`tan(_);asin(_);acos(_);atan(_);degrees(_);radians(_);sinh(_);cosh(_);tanh(_);asinh(_);acosh(_);atanh(_);`+
	`log(_);log(_, _);log2(_);log10(_);mod(_, _);power(_, _);ceiling(_);trunc(_);`+
	`pow(_, _);rand(_);rand(_, 'x', _);turn(3, _);turn(_, _);turn_dt(4);turn_dt(_);round(_, 1);length(_);_ || _`, ";")

// expression leaves out most brackets, so that the two parsers must also agree on what binds first.
func (g *generator) expression(depth int, names []string) string {
	if depth == 0 || g.oneIn(5) {
		switch g.IntN(10) {
		case 0, 1, 2:
			return g.value()
		case 3:
			return pick(g, ":p", "?2", ":p", "(SELECT max(v) FROM several)", "(SELECT k FROM one)", "pi()", "changes()")
		}
		return pick(g, names...)
	}
	parts := strings.Split(pick(g, forms...), "_")
	text := parts[0]
	for _, part := range parts[1:] {
		if strings.HasSuffix(text, "turn") { // the one in turn_dt
			text += "_" + part
		} else {
			text += g.expression(depth-1, names) + part
		}
	}
	return text
}

func (t table) names(alias string) []string {
	names := []string{alias + ".entity_id"}
	for _, c := range t.columns {
		names = append(names, alias+"."+c.name, alias+"."+c.name)
	}
	return names
}

// comparisons are of the kind that the virtual table answers itself.
func (g *generator) comparisons(names []string, value func() string) string {
	var all []string
	for range 1 + g.IntN(3) {
		name := pick(g, names...)
		if g.oneIn(3) {
			all = append(all, fmt.Sprintf("%s BETWEEN %s AND %s", name, value(), value()))
		} else {
			all = append(all, name+pick(g, " < ", " <= ", " > ", " >= ", " = ")+value())
		}
	}
	return strings.Join(all, " AND ")
}

var mayFail = regexp.MustCompile(`turn\([^3]|turn\(3[^,]|turn_dt\([^4]|turn_dt\(4[^)]|abs\(`)

func (g *generator) condition(names []string) string {
	switch g.IntN(6) {
	case 0:
		return g.comparisons(names[:1], g.id)
	case 1:
		return g.comparisons(names, g.value)
	}
	// Whether a condition fails on a row that another one excludes depends on the plan, in any table.
	for {
		if text := g.expression(2, names); !mayFail.MatchString(text) {
			return "(" + text + ")"
		}
	}
}

// update reads its own table only through the row that it writes. There an ordinary table would see its own earlier changes.
func (g *generator) update() string {
	order := g.Perm(len(g.tables))
	t, second, third := g.tables[order[0]], g.tables[order[1]], g.tables[order[2]]
	names, from, conditions := t.names(t.name), "", []string{}
	with, name := "", t.name
	switch g.IntN(12) {
	case 5: // ON sees only the tables of FROM, so there this name is not the updated table's
		shared := t.columns[0].name
		from = fmt.Sprintf(" FROM %s s INNER JOIN (SELECT k AS %s, r AS inner FROM one) o ON %s", second.name, shared,
			pick(g, shared+" > 0", "inner < 1", "s."+second.columns[0].name+" >= "+shared))
		names, conditions = append(names, second.names("s")...), append(conditions, t.name+".entity_id = s.entity_id")
	case 6:
		with = fmt.Sprintf("WITH w(v) AS (SELECT %s) ", g.value())
		name, from, names = "main."+t.name+" AS me", " FROM w", append(t.names("me"), "v")
	case 7:
		from, names = " FROM (SELECT k % 2 AS half, total(v) AS sum FROM several GROUP BY 1)", append(names, "sum")
		conditions = append(conditions, pick(g, "half = 1", "half = "+t.name+".entity_id % 2"))
	case 0, 1:
		from, names = " FROM "+second.name+" AS s", append(names, second.names("s")...)
		conditions = append(conditions, "s.entity_id = "+t.name+".entity_id")
	case 2:
		from = fmt.Sprintf(" FROM %s JOIN %s t USING (entity_id) CROSS JOIN one", second.name, third.name)
		names = slices.Concat(names, second.names(second.name), third.names("t"), []string{"one.k", "r"})
		conditions = append(conditions, t.name+".rowid = t.entity_id")
	case 3:
		from, names = " FROM one, several", append(names, "one.k", "r", "v")
		conditions = append(conditions, pick(g, "several.k = 1", "several.k = 9", "several.k = "+t.name+".entity_id % 4"))
	case 4:
		names = append(names, t.columns[0].name, `"`+t.columns[0].name+`"`, "rowid",
			fmt.Sprintf("(SELECT %s FROM %s o WHERE o.entity_id = %s.entity_id)", second.columns[0].name, second.name, t.name),
			fmt.Sprintf(`(SELECT "%s")`, t.columns[0].name))
	}
	var sets []string
	for _, i := range g.Perm(len(t.columns))[:1+g.IntN(min(len(t.columns), 2))] {
		c, value := t.columns[i], g.expression(1+g.IntN(3), names)
		if c.kind != "REAL" && g.oneIn(2) {
			value = "CAST(" + value + " AS INTEGER)"
		}
		if from == "" && g.oneIn(20) {
			value = pick(g, "random() % 100", "? + 1")
		}
		sets = append(sets, c.name+" = "+value)
	}
	if g.oneIn(10) {
		first, value, _ := strings.Cut(sets[0], " = ")
		sets[0] = fmt.Sprintf("(%s) = (%s)", first, value)
	}
	for range g.IntN(3) {
		conditions = append(conditions, g.condition(names))
	}
	or := pick(g, "", "", "", "", "OR IGNORE", "OR REPLACE")
	text := fmt.Sprintf("%sUPDATE %s %s SET %s%s", with, or, name, strings.Join(sets, ", "), from)
	if len(conditions) > 0 {
		text += " WHERE " + strings.Join(conditions, " AND ")
	}
	return text
}

func (g *generator) query() statement {
	t, other := pick(g, g.tables...), pick(g, g.tables...)
	if g.oneIn(2) {
		order := pick(g, "", " ORDER BY entity_id DESC", " ORDER BY entity_id LIMIT 3")
		sql := fmt.Sprintf("SELECT * FROM %s WHERE %s", t.name, g.comparisons(t.names(t.name), pick(g, g.value, g.value, g.id)))
		return statement{sql: sql + order}
	}
	// Many searches of one table make it build a grid.
	var bounds []string
	for _, i := range g.Perm(len(other.columns))[:1+g.IntN(min(len(other.columns), 3))] {
		name, near, reach := "b."+other.columns[i].name, pick(g, t.names("a")[1:]...), pick(g, "0", "0.3", "1", "4", "1e300")
		form := pick(g, "%s BETWEEN %s - %s AND %[2]s + %[3]s", "%s > %s - %s AND %[1]s < %[2]s + %[3]s", "%s = %s + %s", "%s IS %s + %s",
			"%s IN (%s, %[2]s + %[3]s, '2', NULL)", "(%s = %s OR %[1]s = %[3]s)")
		bounds = append(bounds, fmt.Sprintf(form, name, near, reach))
	}
	const sql = `SELECT a.entity_id, (SELECT group_concat(entity_id) FROM (SELECT entity_id FROM %s b WHERE %s %s LIMIT 40))
		FROM %s a LIMIT 150`
	where, order := strings.Join(bounds, " AND "), pick(g, "", "ORDER BY entity_id DESC")
	if order == "" && strings.Contains(where, " OR ") { // which may reorder the rows of any table
		order = "ORDER BY entity_id"
	}
	return statement{sql: fmt.Sprintf(sql, other.name, where, order, t.name)}
}

func (g *generator) changeOfEntities() string {
	name := pick(g, "NULL", "'b'", "'B'", "'c'")
	return pick(g,
		"DELETE FROM entity WHERE id = "+g.id(),
		fmt.Sprintf("DELETE FROM entity WHERE rand(id, %d) < 0.1", g.IntN(9)),
		fmt.Sprintf("DELETE FROM entity WHERE id IN (SELECT entity_id FROM A WHERE %s LIMIT 5)", g.condition(g.tables[0].names("A"))),
		fmt.Sprintf("DELETE FROM entity WHERE id %% 7 = %d OR id = %s", g.IntN(7), g.id()),
		fmt.Sprintf("REPLACE INTO entity(id, name) VALUES (%s, %s)", g.id(), name),
		fmt.Sprintf("INSERT OR IGNORE INTO entity(id, name) VALUES (%s, %s), (%s, NULL)", g.id(), name, g.id()),
		fmt.Sprintf("UPDATE OR REPLACE entity SET name = %s WHERE id = %s", name, g.id()),
		fmt.Sprintf("UPDATE entity SET parent_id = %s WHERE id = %s", g.id(), g.id()),
		fmt.Sprintf("UPDATE %s entity SET %s = %s WHERE id = %s", pick(g, "", "OR REPLACE"), pick(g, "id", "rowid"), g.id(), g.id()),
	)
}

// statements gives one, or a few that belong together.
func (g *generator) statements() []statement {
	t := pick(g, g.tables...)
	only := func(sql string) []statement { return []statement{{sql: sql}} }
	switch n := g.IntN(100); {
	case n < 50:
		return only(g.update())
	case n < 65:
		return []statement{g.query()}
	case n < 77:
		rows := pick(g, "VALUES ("+g.id()+"%s)", "VALUES ("+g.id()+"%s), ("+g.id()+"%s)")
		or := pick(g, "", "OR REPLACE", "OR IGNORE", "OR FAIL")
		return []statement{g.insert(t, or, t.columns[g.IntN(2):], func(c column) string { return pick(g, g.value(), g.valueOf(c.kind)) }, rows)}
	case n < 80:
		return []statement{g.fill(t)}
	case n < 84:
		return only(fmt.Sprintf("DELETE FROM %s WHERE %s AND entity_id %% 3 = 0", t.name, g.condition(t.names(t.name))))
	case n < 95:
		return only(g.changeOfEntities())
	case n < 99: // a trigger's update goes through the virtual table
		update := strings.NewReplacer(":p", "NEW.k", "?2", "NEW.r", "?", "2", "changes()", "1").Replace(g.update())
		if strings.HasPrefix(update, "WITH") { // a trigger takes none
			return nil
		}
		return []statement{
			{sql: "DROP TRIGGER IF EXISTS fired; CREATE TRIGGER fired AFTER UPDATE ON one BEGIN " + update + "; " +
				pick(g, "", "", "SELECT RAISE(ABORT, 'no');", "SELECT RAISE(FAIL, 'no');") + " END"},
			{sql: "UPDATE one SET k = k"},
		}
	}
	return []statement{{sql: "DROP TABLE " + t.name}, t.create(), g.fill(t)}
}
