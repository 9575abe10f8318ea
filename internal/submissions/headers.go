package submissions

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"strings"

	"cmend/internal/source"
	"cmend/internal/syntax"
)

// resubmitted matches the number that Canvas adds to a name that the student has uploaded before.
var resubmitted = regexp.MustCompile(`(?:-\d+)+(\.[cChH])$`)

// addSource files "list-1.h" under "list.h" as well, unless there is such a file.
func addSource(sources map[string]File, file File) {
	place := file.origin.place()
	sources[place] = file
	first := resubmitted.ReplaceAllString(place, "$1")
	if known, ok := sources[first]; file.origin.exported && (!ok || known.origin.place() != first) {
		sources[first] = file
	}
}

// WithHeaders returns dialect with those files of the export added that f includes, and those that they include.
// A header that is not there is the checker's to report.
func (f File) WithHeaders(dialect source.Dialect) (source.Dialect, error) {
	type includer struct{ name, text string }
	found, size := map[string]string{}, 0
	for queue := []includer{{".", f.Code}}; len(queue) > 0; queue = queue[1:] {
		for _, include := range syntax.Includes(queue[0].text) {
			name := path.Join(path.Dir(queue[0].name), include)
			header, ok := f.sources[path.Join(path.Dir(f.origin.place()), name)]
			if _, seen := found[name]; seen || !ok || path.IsAbs(include) || !strings.Contains(queue[0].text, `"`+include+`"`) {
				continue
			}
			if header.Problem != nil {
				return source.Dialect{}, fmt.Errorf("it includes %s: %w", name, header.Problem)
			}
			found[name] = header.Code
			if size += len(header.Code); len(found) > source.MaxHeaders || size > source.MaxHeaderBytes {
				return source.Dialect{}, fmt.Errorf("it includes too many headers; cmend reads %d at most, %d MB in all", source.MaxHeaders, source.MaxHeaderBytes>>20)
			}
			queue = append(queue, includer{name, header.Code})
		}
	}
	all := map[string]string{} // the dialect's own map is shared
	maps.Copy(all, dialect.Headers)
	maps.Copy(all, found)
	dialect.Headers = all
	return dialect, nil
}
