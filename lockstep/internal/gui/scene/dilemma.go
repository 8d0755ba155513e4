package scene

import "github.com/tickbase/tickbase/lockstep/event"

// Dilemma is a standstill that the user may end, at the risk of two sessions. It shows on a card, for the mouse,
// and on the sheet, for the keyboard too. The sheet never opens by itself, since keys meant for the game would answer it.
type Dilemma struct {
	Title, Text, Risk string
	// GoOn is the label of the button that takes the risk.
	GoOn string
}

// The dilemmas.
var (
	LostHostDilemma = &Dilemma{
		Title: "The host is gone",
		Text:  "Too few players are in reach to choose another. Wait for the host, or take its place.",
		Risk:  "If the host is still playing, taking over makes two games.",
		GoOn:  "Take over",
	}
	lostMajorityDilemma = &Dilemma{
		Title: "Too few players",
		Text:  "The others may have chosen a new host, so the game is paused until they are back.",
		Risk:  "If they are still playing, going on makes two games.",
		GoOn:  "Go on anyway",
	}
)

// Dilemma is nil unless there is one.
func (s *Scene) Dilemma() *Dilemma {
	switch {
	case s.Live.Over:
		return nil
	case s.Status.CanTakeOver:
		return LostHostDilemma
	case s.Status.NoMajority && s.Status.Phase == event.Playing:
		return lostMajorityDilemma
	}
	return nil
}
