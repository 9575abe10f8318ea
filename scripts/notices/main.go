// Command notices prints the licence texts of everything that cmend bundles. It reads them from the
// modules and packages that the build uses, and fails if one of those has none.
//
// The npm package of clang holds no licence texts, so those are kept in clang/: LLVM 21's LICENSE.TXT,
// and Debian's copyright file for wasi-libc, which covers musl.
//
//	go run ./scripts/notices > FILE
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(`(?i)^(un)?(licen[cs]e|copying|copyright|notice|patents)([-_].*|\.(md|txt|mit|bsd|apache))?$`)

// outOfTheWay are licence files that their names do not give away: FreeType's, and that of the Go fonts.
var outOfTheWay = []string{"licenses/ftl.txt", "ttfs/README"}

// parts holds the paths of licence files, by the name of what they cover.
type parts map[string][]string

func main() {
	log.SetFlags(0)
	text, err := gather()
	if err == nil {
		_, err = os.Stdout.WriteString(text)
	}
	if err != nil {
		log.Fatal("notices: ", err)
	}
}

func gather() (string, error) {
	all := parts{
		"clang and wasm-ld (LLVM)": {"scripts/notices/clang/LLVM.txt"},
		"wasi-libc and musl":       {"scripts/notices/clang/wasi-libc-and-musl.txt"},
	}
	goroot, err := goCommand(nil, "env", "GOROOT")
	if err != nil {
		return "", err
	}
	all.addFolder("The Go runtime and standard library", goroot[0])
	for goos, program := range map[string]string{"linux": "./cmd/cmend", "darwin": "./cmd/cmend", "windows": "./cmd/cmend", "js": "./wasm/..."} {
		if err := all.addGoModules(goos, program); err != nil {
			return "", err
		}
	}
	if err := all.addNPMPackages(); err != nil {
		return "", err
	}
	ours, err := parts{"cmend": {"LICENSE", "NOTICE.md"}}.render()
	if err != nil {
		return "", err
	}
	theirs, err := all.render()
	return ours + theirs, err
}

// addGoModules looks in every folder from a package up to its module's, since fonts and borrowed code
// keep their licences beside them.
func (p parts) addGoModules(goos, program string) error {
	const format = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}{{"\t"}}{{.Dir}}{{"\t"}}{{$.Dir}}{{end}}{{end}}`
	env := []string{"GOOS=" + goos, "GOARCH=amd64", "CGO_ENABLED=0"}
	if goos == "js" {
		env[1] = "GOARCH=wasm"
	}
	lines, err := goCommand(env, "list", "-deps", "-f", format, program)
	for _, line := range lines {
		fields := strings.Split(line, "\t")
		name, root, folder := fields[0], fields[1], fields[2]
		for ; strings.HasPrefix(folder, root); folder = filepath.Dir(folder) {
			p.addFolder(name, folder)
		}
	}
	return err
}

func (p parts) addNPMPackages() error {
	data, err := os.ReadFile("package-lock.json")
	if err != nil {
		return err
	}
	var lock struct {
		Packages map[string]struct {
			Version string
			Dev     bool
		}
	}
	if err := json.Unmarshal(data, &lock); err != nil {
		return fmt.Errorf("package-lock.json: %w", err)
	}
	for folder, pkg := range lock.Packages {
		if name, installed := strings.CutPrefix(folder, "node_modules/"); installed && !pkg.Dev {
			p.addFolder(name+" "+pkg.Version+" (npm)", folder)
		}
	}
	return nil
}

// addFolder records name even if the folder has no licence, so that render can report that.
func (p parts) addFolder(name, folder string) {
	paths := p[name]
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !entry.IsDir() && licenceName.MatchString(entry.Name()) && filepath.Ext(entry.Name()) != ".go" {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	for _, file := range outOfTheWay {
		if _, err := os.Stat(filepath.Join(folder, file)); err == nil {
			paths = append(paths, filepath.Join(folder, file))
		}
	}
	slices.Sort(paths)
	p[name] = slices.Compact(paths)
}

// render prints each distinct text once, under the names of all that it covers.
func (p parts) render() (string, error) {
	var texts []string
	covered := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(p)) {
		if len(p[name]) == 0 {
			return "", fmt.Errorf("found no licence file for %s", name)
		}
		for _, path := range p[name] {
			data, err := os.ReadFile(path)
			if err != nil {
				return "", err
			}
			text := strings.Trim(strings.ToValidUTF8(string(data), "\ufffd"), "\n")
			if covered[text] == nil {
				texts = append(texts, text)
			}
			covered[text] = slices.Compact(append(covered[text], name))
		}
	}
	var out strings.Builder
	rule := strings.Repeat("=", 80)
	for _, text := range texts {
		fmt.Fprintf(&out, "%s\n%s\n%s\n\n%s\n\n", rule, strings.Join(covered[text], "\n"), rule, text)
	}
	return out.String(), nil
}

// goCommand returns the lines that the go command prints, without empty ones.
func goCommand(env []string, args ...string) ([]string, error) {
	command := exec.Command("go", args...)
	command.Env, command.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' }), nil
}
