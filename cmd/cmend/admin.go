package main

import (
	"fmt"
	"log/slog"

	"cmend/backend/admin"
)

// dataFlags is for the server, which without them stores nothing.
type dataFlags struct {
	Data string `placeholder:"DIR" predictor:"folder" help:"Keep training jobs, models and counts of mistakes in this folder, and serve the admin page."`
}

// open takes the folder until the Admin's Run returns. base is the edit model's weights, or nil if --model is of another kind.
func (f dataFlags) open(base []byte, trainer admin.Trainer, log *slog.Logger) (*admin.Admin, error) {
	opened, err := admin.Open(f.Data, base, trainer, log)
	if err != nil {
		return nil, fmt.Errorf("--data: %w", err)
	}
	return opened, nil
}
