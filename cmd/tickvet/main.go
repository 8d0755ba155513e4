// Tickvet finds nondeterministic Go in the systems of Tickbase games.
//
//	tickvet ./...
//	go vet -vettool=$(which tickvet) ./...
package main

import (
	"golang.org/x/tools/go/analysis/singlechecker"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/determinism"
)

func main() { singlechecker.Main(determinism.Analyzer) }
