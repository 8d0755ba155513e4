package event

// Resuming is the progress of a host that runs the ticks since its recording's last snapshot. A short resume has none.
type Resuming struct {
	// Tick is the last that has run, on the way from First to Last.
	Tick  int64 `json:"tick"`
	First int64 `json:"first"`
	Last  int64 `json:"last"`
}

// Saving says where a host with Options.Autosave keeps its session. To go on from it later, give Dir as Options.State.
type Saving struct {
	Dir string `json:"dir"`
}

// Kind is "resuming".
func (Resuming) Kind() string { return "resuming" }

// Kind is "saving".
func (Saving) Kind() string { return "saving" }
