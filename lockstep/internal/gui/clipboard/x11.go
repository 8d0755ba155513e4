//go:build !windows && !darwin

package clipboard

// X11 has no store for a clipboard. The program that copied last owns it, and hands the text to each that asks.
// The window is an X11 one also under Wayland, whose desktops pass the text on.

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// answerWithin bounds the wait for the clipboard's owner, during which the window stands still.
const answerWithin = 2 * time.Second

var errNoAnswer = errors.New("the program that holds the clipboard does not answer")

// quieten keeps xgb from logging each connection that needs no password.
var quieten = sync.OnceFunc(func() { xgb.Logger.SetOutput(io.Discard) })

// client is a connection to the X server, with a window that is never shown.
type client struct {
	*xgb.Conn
	window xproto.Window
	// These are the server's numbers for names.
	clipboard, targets, utf8, inParts xproto.Atom
}

func connect() (*client, error) {
	quieten()
	conn, err := xgb.NewConn()
	if err != nil {
		return nil, fmt.Errorf("the clipboard is out of reach: %w", err)
	}
	c := &client{Conn: conn}
	if err := c.prepare(); err != nil {
		c.Close()
		return nil, fmt.Errorf("the clipboard is out of reach: %w", err)
	}
	return c, nil
}

func (c *client) prepare() (err error) {
	for name, atom := range map[string]*xproto.Atom{
		"CLIPBOARD": &c.clipboard, "TARGETS": &c.targets, "UTF8_STRING": &c.utf8, "INCR": &c.inParts,
	} {
		reply, err := xproto.InternAtom(c.Conn, false, uint16(len(name)), name).Reply()
		if err != nil {
			return err
		}
		*atom = reply.Atom
	}
	c.window, err = xproto.NewWindowId(c.Conn)
	if err != nil {
		return err
	}
	root := xproto.Setup(c.Conn).DefaultScreen(c.Conn).Root
	return xproto.CreateWindowChecked(c.Conn, 0, c.window, root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil).Check()
}

// nextEvent is nil once the connection has closed. It passes over errors, such as that of an answer to a window that has gone.
func (c *client) nextEvent() xgb.Event {
	for {
		if e, err := c.WaitForEvent(); err == nil {
			return e
		}
	}
}

func write(text string) error {
	c, err := connect()
	if err != nil {
		return err
	}
	if err := xproto.SetSelectionOwnerChecked(c.Conn, c.window, c.clipboard, xproto.TimeCurrentTime).Check(); err != nil {
		c.Close()
		return err
	}
	go c.serve(text)
	return nil
}

// serve hands out the text until something else is copied.
func (c *client) serve(text string) {
	defer c.Close()
	for {
		switch e := c.nextEvent().(type) {
		case nil, xproto.SelectionClearEvent:
			return
		case xproto.SelectionRequestEvent:
			c.answer(e, text)
		}
	}
}

func (c *client) answer(request xproto.SelectionRequestEvent, text string) {
	const bitsPerByte, bytesPerAtom = 8, 4
	reply := xproto.SelectionNotifyEvent{
		Time: request.Time, Requestor: request.Requestor, Selection: request.Selection, Target: request.Target, Property: request.Property,
	}
	put := func(kind xproto.Atom, itemBytes int, data []byte) {
		bits, count := byte(itemBytes*bitsPerByte), uint32(len(data)/itemBytes)
		xproto.ChangeProperty(c.Conn, xproto.PropModeReplace, request.Requestor, request.Property, kind, bits, count, data)
	}
	switch request.Target {
	case c.targets:
		offered := []xproto.Atom{c.targets, c.utf8, xproto.AtomString}
		list := make([]byte, bytesPerAtom*len(offered))
		for i, atom := range offered {
			xgb.Put32(list[bytesPerAtom*i:], uint32(atom))
		}
		put(xproto.AtomAtom, bytesPerAtom, list)
	case c.utf8, xproto.AtomString:
		put(request.Target, 1, []byte(text))
	default:
		reply.Property = xproto.AtomNone
	}
	xproto.SendEvent(c.Conn, false, request.Requestor, xproto.EventMaskNoEvent, string(reply.Bytes()))
}

func read() (string, error) {
	c, err := connect()
	if err != nil {
		return "", err
	}
	defer c.Close()
	giveUp := time.AfterFunc(answerWithin, c.Close)
	defer giveUp.Stop()
	xproto.ConvertSelection(c.Conn, c.window, c.clipboard, c.utf8, c.clipboard, xproto.TimeCurrentTime)
	for {
		switch e := c.nextEvent().(type) {
		case nil:
			return "", errNoAnswer
		case xproto.SelectionNotifyEvent:
			if !giveUp.Stop() {
				return "", errNoAnswer
			}
			return c.take(e.Property)
		}
	}
}

// take reads the text that the owner has left on the window.
func (c *client) take(property xproto.Atom) (string, error) {
	const bytesPerUnit = 4
	if property == xproto.AtomNone {
		return "", nil
	}
	reply, err := xproto.GetProperty(c.Conn, true, c.window, property, xproto.GetPropertyTypeAny, 0, maxBytes/bytesPerUnit).Reply()
	if err != nil {
		return "", err
	}
	if reply.Type == c.inParts || reply.BytesAfter > 0 {
		return "", errTooLong
	}
	return string(reply.Value), nil
}
