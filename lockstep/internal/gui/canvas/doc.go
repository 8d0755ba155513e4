// Package canvas is what the window draws with: points and boxes, figures, sprites and text.
//
// Drawing on a [Canvas] only adds to its [List], and touches no GPU. So a frame can be
// compared with the last one, and tested without a screen. A [Renderer] shows the list.
//
// Lengths are in points, which are pixels on an ordinary monitor, unless a comment says pixels.
package canvas
