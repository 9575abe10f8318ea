package store

import (
	"database/sql"
	"embed"
	"errors"
	"fmt"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// applicationID marks a database as cmend's. The first migration sets it.
const applicationID = 0x636d656e

// migrations lists the scripts in order. A database of version N has had the first N.
func migrations() (scripts []string) {
	for {
		script, err := migrationFiles.ReadFile(fmt.Sprintf("migrations/%03d.sql", len(scripts)+1))
		if err != nil {
			return scripts
		}
		scripts = append(scripts, string(script))
	}
}

// migrate runs the scripts that the database has not had, all or none. If there are none it writes nothing,
// so that a server can start on a full disk.
func (s *Store) migrate(scripts []string) error {
	version, err := versionOf(s.db)
	if err != nil || version == len(scripts) {
		return err
	}
	if version > len(scripts) {
		return fmt.Errorf("a later cmend made this database: it has version %d, and this cmend knows up to %d; upgrade cmend, or restore an older backup", version, len(scripts))
	}
	return s.write(func(tx *sql.Tx) error {
		for ; version < len(scripts); version++ {
			if _, err := tx.Exec(scripts[version]); err != nil {
				return fmt.Errorf("migrating to version %d: %w", version+1, err)
			}
		}
		_, err := tx.Exec(fmt.Sprintf("PRAGMA user_version = %d", version))
		return err
	})
}

// versionOf is 0 for an empty database, and an error for one that is not cmend's.
func versionOf(db *sql.DB) (int, error) {
	var application, version, tables int
	const query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
	if err := db.QueryRow(query).Scan(&application, &version, &tables); err != nil {
		return 0, err
	}
	if empty := tables == 0 && version == 0; !empty && (application != applicationID || version < 1) {
		return 0, errors.New("this database is not cmend's; choose another --data folder")
	}
	return version, nil
}
