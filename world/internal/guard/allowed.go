package guard

import (
	"strings"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// What a game may use. A function that a later SQLite adds stays out until it is listed.
var (
	allowedFunctions = setOf(`
		abs changes char coalesce concat concat_ws format glob hex if ifnull iif instr last_insert_rowid length like
		likelihood likely lower ltrim max min nullif octet_length print printf quote replace round rtrim sign substr
		substring trim typeof unhex unicode unistr unistr_quote unlikely upper zeroblob
		avg count group_concat string_agg sum total
		row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value
		date time datetime julianday unixepoch strftime timediff
		-> ->> json json_array json_array_insert json_array_length json_error_position json_extract json_group_array
		json_group_object json_insert json_object json_patch json_pretty json_quote json_remove json_replace json_set
		json_type json_valid jsonb jsonb_array jsonb_array_insert jsonb_extract jsonb_group_array jsonb_group_object
		jsonb_insert jsonb_object jsonb_patch jsonb_remove jsonb_replace jsonb_set
		rand random randomblob reject turn turn_dt
		acos acosh asin asinh atan atan2 atanh ceil ceiling cos cosh degrees exp floor hypot ln log log10 log2 mod pi
		pow power radians sin sinh sqrt tan tanh trunc`)
	allowedTableFunctions = setOf("generate_series json_each json_tree jsonb_each jsonb_tree")
	allowedModules        = setOf("component rtree rtree_i32")
	allowedStatements     = setOf("select values with insert replace update delete create drop alter explain")

	dateFunctions = setOf("date time datetime julianday unixepoch strftime timediff")
	clockKeywords = setOf("current_time current_date current_timestamp")
	// tickFunctions give results that depend on the running system.
	tickFunctions = setOf("rand random randomblob turn turn_dt changes last_insert_rowid")
	// orderedFunctions give results that depend on what ran before them.
	orderedFunctions = setOf("random randomblob")

	builtInTables  = setOf("time entity player input held pointer")
	readOnlyTables = setOf("time player input held pointer sqlite_sequence")
	// Words that SQLite puts in a table's definition before a "(" that starts no call.
	beforeTableName = setOf("table exists references using")
)

const (
	noPragmas = "pragmas belong to the connection, not the world: keep settings in a table; " +
		"a setup may set foreign_keys and recursive_triggers"
	noTemp         = "TEMP objects are not part of the world, so a joiner would lack them: leave out TEMP"
	noTransactions = "a tick is one transaction already: remove this statement, and use RAISE(ABORT, …) in a trigger to fail a tick"
	noOtherFiles   = "a world is one database and reaches no file: create the tables in the setup"
	noUpkeep       = "Tickbase looks after the database's storage and plans: remove this statement"
	noBuild        = "it tells of the SQLite build, not the world: use a constant"
)

// advice says why something is refused and what to use instead.
var advice = map[string]string{
	"pragma": noPragmas, "attach": noOtherFiles, "detach": noOtherFiles, "load_extension": noOtherFiles,
	"vacuum": noUpkeep, "analyze": noUpkeep, "reindex": noUpkeep,
	"begin": noTransactions, "commit": noTransactions, "end": noTransactions, "rollback": noTransactions,
	"savepoint": noTransactions, "release": noTransactions,
	"current_time": sqlite.WallClock, "current_date": sqlite.WallClock, "current_timestamp": sqlite.WallClock,
	"total_changes":  "it counts from when this peer joined: use changes()",
	"sqlite_version": noBuild, "sqlite_source_id": noBuild, "sqlite_compileoption_get": noBuild,
	"sqlite_compileoption_used": noBuild, "sqlite_log": noOtherFiles,
}
