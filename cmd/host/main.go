// Host runs a Tickbase session for others to join.
package main

import "github.com/tickbase/tickbase/internal/stock"

func main() { stock.App.Host() }
