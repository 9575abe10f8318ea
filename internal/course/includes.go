package course

import (
	"path"
	"path/filepath"
	"strings"

	"cmend/internal/source"
	"cmend/internal/syntax"
)

// WithIncludes returns dialect with the headers added that code includes, and those that they include.
// Like a compiler, it looks beside the including file, which for code is in folder, and then in
// searchPath. A header that it does not find is the checker's to report.
//
// The code chooses what is read, so it must not come from the network.
func WithIncludes(dialect source.Dialect, code, folder string, searchPath []string) (source.Dialect, error) {
	s := search{course: dialect.Headers, path: searchPath, found: headerSet{}, seen: map[string]bool{}}
	if err := s.follow(code, ".", folder); err != nil {
		return source.Dialect{}, err
	}
	return s.found.over(dialect), nil
}

type search struct {
	course map[string]string
	path   []string
	found  headerSet
	seen   map[string]bool // names in course or found that have been followed
}

// follow takes the text of a header called name, which lies in folder; a course's header has none.
func (s search) follow(text, name, folder string) error {
	for _, include := range syntax.Includes(text) {
		key, file := s.locate(include, name, folder, strings.Contains(text, `"`+include+`"`))
		if s.seen[key] {
			continue
		}
		header, beside := s.course[key], ""
		if file != "" {
			if err := s.found.add(key, file); err != nil {
				return err
			}
			header, beside = s.found[key], filepath.Dir(file)
		}
		s.seen[key] = header != ""
		if err := s.follow(header, key, beside); err != nil {
			return err
		}
	}
	return nil
}

// locate returns an include's name in Dialect.Headers, and its file if there is one. Only an include in
// quotes is looked for beside its includer.
func (s search) locate(include, includer, folder string, quoted bool) (key, file string) {
	if quoted {
		key = path.Join(path.Dir(includer), include)
		if file = filepath.Join(folder, include); folder != "" && isFile(file) {
			return key, file
		}
		if _, ok := s.course[key]; ok && folder == "" {
			return key, ""
		}
	}
	for _, folder := range s.path {
		if file = filepath.Join(folder, include); isFile(file) {
			return path.Clean(include), file
		}
	}
	return path.Clean(include), ""
}
