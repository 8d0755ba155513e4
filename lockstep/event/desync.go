package event

// Desync says where a peer's world first differed from the host's.
// The host and that peer both get it.
type Desync struct {
	Tick int64 `json:"tick"`
	// Name is the peer's.
	Name string `json:"name"`
	// File is a dump of both worlds, if one was written.
	File string `json:"file"`
	Difference
	// Note holds what else is known, such as that the host is the likely cause.
	Note string `json:"note"`
}

// Kind is "desync".
func (Desync) Kind() string { return "desync" }

// Difference is how two worlds differ.
type Difference struct {
	Tables []string `json:"tables"`
	Diffs  []Diff   `json:"diffs"`
	// More counts the differences that Diffs leaves out.
	More int `json:"more"`
}

// Change is the way in which a row differs.
type Change string

// The changes, from the peer's side.
const (
	Changed Change = "changed"
	Missing Change = "missing"
	Extra   Change = "extra"
)

// Diff is one changed cell, or one row that only one side has.
type Diff struct {
	Table string `json:"table"`
	RowID int64  `json:"rowid"`
	// Key stands for RowID in a table without rowids, as SQL literals.
	Key    string `json:"key,omitempty"`
	Change Change `json:"change"`
	// Column is empty for a whole row.
	Column string `json:"column"`
	// Host and Peer are nil, int64, float64, string or []byte. A whole row is a
	// string of SQL literals on the side that has it.
	Host any `json:"host"`
	Peer any `json:"peer"`
}
