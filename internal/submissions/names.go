package submissions

import (
	"cmp"
	"path"
	"regexp"
	"strings"
)

// Each matches one part of a path, and gives the student's name, their id, and the student's own name for the file.
var namings = []*regexp.Regexp{
	// Moodle: the folder "Ada Lovelace_12345_assignsubmission_file", which older versions end with "_", or
	// that and "_main.c" as one name. The default group has no id.
	regexp.MustCompile(`(?s)^(.+?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_(.*))?$`),
	// Canvas, graded anonymously: "LATE_anon_Xy3zA_456_main.c".
	regexp.MustCompile(`(?s)^(?:LATE_)?(anon)_([[:alnum:]]{5})_\d+_(.+)$`),
	// Canvas: "lovelaceada_LATE_123_456_main.c", with the ids of the student and of the upload. An upload's
	// id is long, which tells it from a name like "ex_3_1_a.c".
	regexp.MustCompile(`(?s)^([^\s.]*?)_(?:(?:LATE|late)_)?([1-9]\d*)_(?:[1-9]\d{2,}_(.+)|(?:text|link)\.html)$`),
}

// origin is what a path says of a file.
type origin struct {
	above    string // the folders above the student's
	name, id string // the student's
	file     string // the rest
	exported bool   // one of namings matched
	byChance bool   // it was Canvas's, which a student's own "lab_1_2026_final.c" fits too
}

func originOf(name string) origin {
	parts := strings.Split(name, "/")
	for n, naming := range namings {
		for i, part := range parts {
			if match := naming.FindStringSubmatch(part); match != nil {
				file := cmp.Or(path.Join(match[3], path.Join(parts[i+1:]...)), part)
				return origin{path.Join(parts[:i]...), match[1], match[2], file, true, n == len(namings)-1}
			}
		}
	}
	return plainOrigin(parts, len(parts)-2)
}

// plainOrigin takes the folder at depth, from 0, as the student's.
func plainOrigin(parts []string, depth int) origin {
	if depth < 0 || depth >= len(parts)-1 {
		return origin{above: path.Join(parts[:len(parts)-1]...), file: parts[len(parts)-1]}
	}
	return origin{above: path.Join(parts[:depth]...), name: parts[depth], file: path.Join(parts[depth+1:]...)}
}

func (o origin) student() string {
	if o.name == "" || o.id == "" {
		return o.name + o.id
	}
	return o.name + " (" + o.id + ")"
}

// place is the file's path as if each student had a folder of their own.
func (o origin) place() string { return path.Join(o.above, o.student(), o.file) }

// identify improves on what each path says alone, now that all are known.
func identify(files []File) {
	dropChanceMatches(files)
	depth := studentDepth(files)
	ids, namesakes := map[[2]string]string{}, map[string]bool{}
	for i, file := range files {
		o := file.origin
		if !o.exported {
			o = plainOrigin(strings.Split(file.Path, "/"), depth)
			files[i].set(o)
		}
		if id, seen := ids[[2]string{o.above, o.name}]; seen && id != o.id {
			namesakes[o.name] = true
		}
		ids[[2]string{o.above, o.name}] = o.id
	}
	// Moodle gives a student a new id in each assignment, so the id is kept only to tell namesakes apart.
	for i, file := range files {
		if name := file.origin.name; name != "" && !namesakes[name] {
			files[i].Student = name
		}
	}
}

// dropChanceMatches believes Canvas's naming in a subfolder only if it gives several students there.
func dropChanceMatches(files []File) {
	first, several := map[string]string{}, map[string]bool{}
	for _, file := range files {
		if o := file.origin; o.byChance {
			first[o.above] = cmp.Or(first[o.above], o.student())
			several[o.above] = several[o.above] || first[o.above] != o.student()
		}
	}
	for i, file := range files {
		if o := file.origin; o.byChance && o.above != "" && !several[o.above] {
			files[i].origin.exported = false
		}
	}
}

// studentDepth says which level of a plain tree has the students' folders, or -1 if none has. A class has more
// students than assignments, so it is the first level unless a later one has at least twice as many names.
func studentDepth(files []File) int {
	const deepest = 4
	var names [deepest]map[string]bool
	var reach [deepest]int // how many programs have a folder at each level
	total := 0
	for _, file := range files {
		if extension(file.Path) != ".c" {
			continue
		}
		if total++; file.origin.exported {
			continue
		}
		parts := strings.Split(file.Path, "/")
		for depth, folder := range parts[:min(len(parts)-1, deepest)] {
			if names[depth] == nil {
				names[depth] = map[string]bool{}
			}
			names[depth][folder] = true
			reach[depth]++
		}
	}
	best, most := -1, 1 // a folder that holds everything is nobody's
	for depth := range names {
		if len(names[depth]) >= 2*most && 2*reach[depth] > total {
			best, most = depth, len(names[depth])
		}
	}
	return best
}
