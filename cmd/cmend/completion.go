package main

import (
	"os"

	"github.com/alecthomas/kong"
	kongcompletion "github.com/jotaen/kong-completion"
	"github.com/posener/complete"

	"cmend/internal/explain"
)

// completeAndExit answers a shell that has run cmend to complete a word. Any other run pays nothing for it.
func completeAndExit(parser *kong.Kong) {
	if os.Getenv("COMP_LINE") == "" {
		return
	}
	kongcompletion.Register(parser, kongcompletion.WithPredictors(map[string]complete.Predictor{
		"c":      complete.PredictFiles("*.c"),
		"toml":   complete.PredictFiles("*.toml"),
		"folder": complete.PredictDirs("*"),
		"code":   complete.PredictSet(explain.Codes()...),
	}))
}
