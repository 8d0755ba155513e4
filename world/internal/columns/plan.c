// Telling SQLite's planner what a component can do. The answer depends on the statement alone, never on the
// table's size or on what is cached: another plan is another order of rows, and a restored peer would differ.
#include "search.h"

enum { LOW = 1, HIGH = 2, BOTH = LOW | HIGH };

// SQLite assumes this much of an ordinary table, and a scan of one.
static const double ROWS = 1 << 20, SCAN = 3 * (1 << 20);
static const double LOOKUP = 22, BOX = 100, ROWS_IN_A_BOX = 10;

static int ends_of(int op) {
  switch (op) {
    case SQLITE_INDEX_CONSTRAINT_EQ: case SQLITE_INDEX_CONSTRAINT_IS: return BOTH;
    case SQLITE_INDEX_CONSTRAINT_GT: case SQLITE_INDEX_CONSTRAINT_GE: return LOW;
    case SQLITE_INDEX_CONSTRAINT_LT: case SQLITE_INDEX_CONSTRAINT_LE: return HIGH;
  }
  return 0;
}

// A comparison is written as its operator and two letters for its column.
static void write_plan(char *letters, int column, int op) {
  letters[0] = '0' + op;
  letters[1] = 'a' + column / 26;
  letters[2] = 'a' + column % 26;
}

// This returns the column.
int tb_read_plan(const char *letters, int *op) {
  *op = letters[0] - '0';
  return (letters[1] - 'a') * 26 + letters[2] - 'a';
}

// What the comparisons of a plan amount to.
typedef struct {
  int one_id, id_ends;
  int comparisons, whole_ranges;  // on other columns
  int varies;                     // one of those is not with a literal
} outline;

// SQLite would answer an OR by one search for each side, if those were cheaper than a scan, and the rows would not come
// in order of id. So only a box that moves is said to be cheap. Any other search still uses a grid where one pays.
static void estimate(sqlite3_index_info *info, outline o) {
  if (o.one_id) {
    info->cost = LOOKUP;
    info->rows = 1;
    info->flags = SQLITE_INDEX_SCAN_UNIQUE;
  } else if (o.whole_ranges >= 2 && o.varies) {
    info->cost = BOX;
    info->rows = ROWS_IN_A_BOX;
  } else {
    int narrowings = o.comparisons + __builtin_popcount(o.id_ends);
    info->cost = narrowings ? SCAN * 0.7 : SCAN;
    info->rows = ROWS / (1 << (narrowings < 4 ? narrowings : 4));
  }
}

int tb_plan(sqlite3_vtab *vtab, sqlite3_index_info *info) {
  char letters[TB_MAX_BOUNDS * TB_PLAN_LETTERS + 1] = {0};
  unsigned char ends[TB_MAX_COLUMNS + 1] = {0};
  outline o = {0};
  int count = 0, lists = 0;
  for (int i = 0; i < info->constraint_count && count < TB_MAX_BOUNDS; i++) {
    int op = info->constraints[i].op, column = info->constraints[i].column < 0 ? 0 : info->constraints[i].column;
    if (!info->constraints[i].usable || !ends_of(op)) continue;
    int is_list = column > 0 && sqlite3_vtab_in(info, i, -1);
    if (is_list && lists++) continue;
    if (is_list) sqlite3_vtab_in(info, i, 1);  // all at once, or the rows would come by value
    write_plan(letters + count * TB_PLAN_LETTERS, column, is_list ? TB_IN : op);
    info->usage[i].argument = ++count;
    info->usage[i].omit = !is_list && op != SQLITE_INDEX_CONSTRAINT_IS;
    if (column == 0) {
      o.one_id |= op == SQLITE_INDEX_CONSTRAINT_EQ;
      o.id_ends |= ends_of(op);
      continue;
    }
    sqlite3_value *literal;
    o.varies |= sqlite3_vtab_rhs_value(info, i, &literal) != SQLITE_OK;
    o.comparisons++;
    o.whole_ranges += ends[column] != BOTH && (ends[column] | ends_of(op)) == BOTH;
    ends[column] |= ends_of(op);
  }
  estimate(info, o);
  if (info->order_count > 0 && info->orders[0].column <= 0) {
    info->order_consumed = 1;
    info->number = info->orders[0].descending ? TB_DESCENDING : 0;
  }
  info->text = sqlite3_mprintf("%s", letters);
  info->free_text = 1;
  return info->text ? SQLITE_OK : SQLITE_NOMEM;
}
