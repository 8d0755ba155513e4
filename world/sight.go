package world

import "cmp"

// sight is where one peer looks and points.
type sight struct {
	// view is zero until someone moves it.
	view Area
	// The pointer was at that place in the world while pointedIn showed. That is zero until it first moves.
	pointerX, pointerY float64
	pointedIn          Area
}

// LookAt says which part of the world shows.
func (l *Local) LookAt(view Area) { l.sight.view = view }

// Shows is the part of the world that shows: what LookAt last said, unless the game has moved the camera since.
func (l *Local) Shows(w *World) Area { return l.sight.shows(w.game) }

// Point says where the pointer is in the world, while some part of that shows.
// If the game has moved the camera since, the pointer keeps its place on the screen.
func (l *Local) Point(x, y float64, shown Area) {
	l.sight.pointerX, l.sight.pointerY, l.sight.pointedIn = x, y, shown
}

func (s *sight) shows(game Game) Area { return cmp.Or(s.view, game.FirstView()) }

func (s *sight) camera(game Game) Camera {
	view := s.shows(game)
	return Camera{X: view.X + view.W/2, Y: view.Y + view.H/2, Zoom: float64(game.Width) / view.W}
}

func (s *sight) move(game Game, to Camera) {
	view := s.shows(game)
	width := float64(game.Width) / min(max(to.Zoom, MinZoom), MaxZoom)
	height := width * view.H / view.W
	s.view = game.Confine(Area{X: to.X - width/2, Y: to.Y - height/2, W: width, H: height})
}

// show fills in what a view knows of it.
func (s *sight) show(v *View) {
	game := &v.w.game
	view := s.shows(*game)
	v.ViewX, v.ViewY, v.ViewW, v.ViewH = view.X, view.Y, view.W, view.H
	v.PointerX, v.PointerY = s.pointerX, s.pointerY
	across, down := 0.5, 0.5 // a pointer in a corner would scroll a game before anyone has touched it
	if s.pointedIn != (Area{}) {
		across, down = (s.pointerX-s.pointedIn.X)/s.pointedIn.W, (s.pointerY-s.pointedIn.Y)/s.pointedIn.H
		if s.pointedIn != view {
			v.PointerX, v.PointerY = view.X+across*view.W, view.Y+down*view.H
		}
	}
	v.ScreenX, v.ScreenY = across*float64(game.Width), down*float64(game.Height)
}
