// Client joins a Tickbase session, hosts one in a window, or shows a recording.
package main

import "github.com/tickbase/tickbase/internal/stock"

func main() { stock.App.Client() }
