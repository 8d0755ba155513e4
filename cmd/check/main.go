// Check tests Tickbase games and recordings for determinism.
package main

import "github.com/tickbase/tickbase/internal/stock"

func main() { stock.App.Check() }
