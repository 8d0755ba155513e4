package world

// The bounds of a camera's zoom. At 1 the view has the game's size, and 2 magnifies.
const (
	MinZoom = 0.25
	MaxZoom = 64
)

// Area is a part of the world, from its top left.
type Area struct{ X, Y, W, H float64 }

// Camera is the centre of a view, and its zoom.
type Camera struct{ X, Y, Zoom float64 }

// FirstView is the part of the world that shows at first: the middle of the map, at zoom 1.
func (g Game) FirstView() Area {
	g = g.WithDefaults()
	view := Area{W: float64(g.Width), H: float64(g.Height)}
	if g.hasMap() {
		view.X, view.Y = (float64(g.MapWidth)-view.W)/2, (float64(g.MapHeight)-view.H)/2
	}
	return view
}

// Confine is the nearest view that lies within the game's map, if it has one. Where the map is the smaller, it is centred.
func (g Game) Confine(view Area) Area {
	if !g.hasMap() {
		return view
	}
	g = g.WithDefaults()
	width, height := float64(g.MapWidth), float64(g.MapHeight)
	if fit := min(max(width, float64(g.Width))/view.W, max(height, float64(g.Height))/view.H); fit < 1 {
		view = view.scaled(fit)
	}
	view.X, view.Y = within(view.X, width-view.W), within(view.Y, height-view.H)
	return view
}

func (g Game) hasMap() bool { return g.MapWidth > 0 }

func within(start, room float64) float64 {
	if room < 0 {
		return room / 2
	}
	return min(max(start, 0), room)
}

// scaled keeps the centre.
func (a Area) scaled(factor float64) Area {
	return Area{X: a.X + a.W*(1-factor)/2, Y: a.Y + a.H*(1-factor)/2, W: a.W * factor, H: a.H * factor}
}
