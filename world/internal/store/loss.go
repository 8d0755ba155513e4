package store

// What keeps a table that is made anew from losing or inventing data.

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// ErrInMigration ends the advice of each error that a migration would mend.
var ErrInMigration = errors.New("in @migrate")

// TableColumn is a column, by folded names.
type TableColumn struct{ table, column string }

func columnOf(table string, c Column) TableColumn {
	return TableColumn{table: sqltext.Fold(table), column: sqltext.Fold(c.Name)}
}

// checkUnneeded fails if a column that has no place in the new table holds any data.
// The default is none in a column that an earlier reload has added, so that an edit can be taken back.
func (s *reshaper) checkUnneeded(table string, old Column, source string) error {
	if old.Generated {
		return nil
	}
	query := "SELECT 1 FROM " + stage + " WHERE " + source + " NOT NULL"
	if s.added[columnOf(table, old)] {
		query += fmt.Sprintf(" AND %s IS NOT (%s\n)", source, cmp.Or(old.defaultText, "NULL"))
	}
	if hasData, err := s.finds(query); hasData || err != nil {
		return cmp.Or(s.Stopped(), fmt.Errorf("the data in column %s would be lost: rename or drop the column %w", old.Name, ErrInMigration))
	}
	return nil
}

// checkConversion fails if a column's new type would change a value beyond recall, as of '007' to 7.
func (s *reshaper) checkConversion(old, target Column, source string) error {
	if old.Affinity == target.Affinity {
		return nil
	}
	const script = `CREATE TABLE temp.[tickbase trial](old, new %s);
		INSERT INTO temp.[tickbase trial] SELECT %s, %[2]s FROM %s;
		SELECT quote(old), quote(new) FROM temp.[tickbase trial] WHERE +old IS NOT +new AND CASE typeof(old)
			WHEN 'text' THEN old NOT IN (CAST(new AS TEXT), CAST(CAST(new AS INTEGER) AS TEXT))
			ELSE typeof(new) <> 'text' OR +old <> +CAST(new AS NUMERIC) END LIMIT 1`
	rows, err := s.Trusted(fmt.Sprintf(script, target.Affinity, source, stage))
	if err != nil {
		return err
	}
	if lost := rows.Values(); len(lost) > 0 {
		const text = "the data in column %s would be lost, as its new type turns %.60s into %.60s: convert it %w"
		return fmt.Errorf(text, old.Name, lost[0][0], lost[0][1], ErrInMigration)
	}
	_, err = s.Trusted("DROP TABLE temp.[tickbase trial]")
	return err
}

// checkNewKey fails if rowids would become references, as to entities that the rows have nothing to do with.
func (s *reshaper) checkNewKey(table object, key Column) error {
	const references = "SELECT 1 FROM pragma_foreign_key_list(%s) WHERE `from` = %s COLLATE NOCASE"
	refers, err := s.finds(fmt.Sprintf(references, sqltext.Literal(table.name), sqltext.Literal(key.Name)))
	if err != nil || !refers && sqltext.Fold(key.Name) != columns.Key {
		return err
	}
	hasRows, err := s.finds("SELECT 1 FROM " + stage)
	if hasRows {
		return fmt.Errorf("its rows have no %s: add that column and fill it %w", key.Name, ErrInMigration)
	}
	return err
}

// checkArrival finds the values that the new table has changed by itself: a NULL that it has filled, and what an R*Tree has rounded.
func (s *reshaper) checkArrival(table object, columns []Column, rows staged) error {
	for i, old := range rows.columns {
		at := columnNamed(columns, old.Name)
		if at < 0 || columns[at].Generated || columns[at].KeyPart == 0 && !table.virtual() {
			continue
		}
		name, column, source := "main."+sqltext.Quote(table.name), sqltext.Quote(old.Name), fmt.Sprint("c", i)
		counts, err := s.Trusted(fmt.Sprintf("SELECT count(%s) - (SELECT count(%s) FROM %s) FROM %s", column, source, stage, name))
		if err != nil {
			return err
		}
		filled := counts.Row(0)[0].Int()
		changed := filled > 0
		switch {
		case table.component() && at > 0 && filled > 0:
			const text = "column %s of %s was NULL in %d rows, which now have its default: a component's column with a DEFAULT is never NULL"
			s.warnings, changed = append(s.warnings, fmt.Sprintf(text, old.Name, table.name, filled)), false
		case table.virtual() && !table.component() && !changed:
			changed, err = s.finds(fmt.Sprintf("SELECT %s FROM %s EXCEPT SELECT %s FROM %s", source, stage, column, name))
		}
		if changed {
			return fmt.Errorf("the new definition would change values of column %s, such as a NULL: set them %w", old.Name, ErrInMigration)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
