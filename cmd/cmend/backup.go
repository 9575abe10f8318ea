package main

import (
	"fmt"

	"cmend/backend/store"
)

type backupCommand struct {
	Data string `required:"" placeholder:"DIR" predictor:"folder" help:"The folder that the server was given as --data. The server may be running."`
	File string `arg:"" help:"The new file to write."`
}

func (c *backupCommand) Run() error {
	if err := store.Backup(c.Data, c.File); err != nil {
		return err
	}
	fmt.Printf("Wrote %s. To restore it, copy it into an empty folder as %s, and serve that folder with --data.\n", visible(c.File), store.FileName)
	return nil
}
