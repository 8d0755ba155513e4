package menu

import (
	"regexp"
	"strings"
)

var (
	// clause is a part of a message, with the mark that ends it.
	clause = regexp.MustCompile(`(?s).+?(?:[;.] |$)`)
	flag   = regexp.MustCompile(`(?:^|[ ("])--[a-z]`)
)

// WithoutFlags leaves out the advice of a message that only a command line can follow.
// The first clause always stays, since it says what happened.
func WithoutFlags(message string) string {
	var kept strings.Builder
	for i, part := range clause.FindAllString(message, -1) {
		if i == 0 || !flag.MatchString(part) {
			kept.WriteString(part)
		}
	}
	return strings.TrimRight(kept.String(), "; ")
}
