package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Backup writes dir's database, as it is at one moment, to a new file. A server may be using it.
// It migrates nothing, so any cmend can back up any version.
func Backup(dir, target string) error {
	path := filepath.Join(dir, FileName)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s has no %s; name the folder that `cmend serve --data` was given", dir, FileName)
	}
	if _, err := os.Lstat(target); err == nil {
		return fmt.Errorf("%s exists already; a backup goes to a new file", target)
	}
	db, err := connect(path, waitForOthers)
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := versionOf(db); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}

	// The copy gets its name only when it is whole. SQLite would take a relative name like file:x for an address.
	if target, err = filepath.Abs(target); err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(target), filepath.Base(target)+".partial-*")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	_, err = db.Exec("VACUUM INTO ?", partial.Name())
	if err = errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return fmt.Errorf("writing %s: %w", target, err)
	}
	return os.Rename(partial.Name(), target)
}
