package sandbox

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"

	"cmend/internal/clang"
)

// reuse returns the files of a Reusable job from the cache, or else runs it and keeps them there.
func (s *Sandbox) reuse(job clang.Job, run func() (clang.Result, error)) (clang.Result, error) {
	key, _ := json.Marshal(job) // which sorts the files, and cannot fail on them
	path := filepath.Join(s.dir, fmt.Sprintf("job-v1-%x", sha256.Sum256(key)))
	// An entry is a hash, and the files that it is the hash of.
	var result clang.Result
	if entry, _ := os.ReadFile(path); len(entry) > sha256.Size && sha256.Sum256(entry[sha256.Size:]) == [sha256.Size]byte(entry) &&
		gob.NewDecoder(bytes.NewReader(entry[sha256.Size:])).Decode(&result.Files) == nil {
		return result, nil
	}
	result, err := run()
	var files bytes.Buffer
	if err == nil && result.ExitCode == 0 && gob.NewEncoder(&files).Encode(result.Files) == nil {
		sum := sha256.Sum256(files.Bytes())
		_ = atomicwriter.WriteFile(path, append(sum[:], files.Bytes()...), 0o600) // without it, the job just runs again
	}
	return result, err
}
