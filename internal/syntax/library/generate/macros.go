package main

import (
	"regexp"
	"slices"
	"strings"
)

var define = regexp.MustCompile(`(?m)^#define (\w+)(.*?) *$`)

// readMacros returns the macros in the output of -dM, less the predefined ones and those that only shadow a
// declaration.
func readMacros(defines, predefined string, declared []entry) []entry {
	texts, builtIn := macroTexts(defines), macroTexts(predefined)
	// The quick checker has no __INT_MAX__, so a private macro without parameters is replaced by its value.
	var expand func(text string) string
	expand = func(text string) string {
		return identifier.ReplaceAllStringFunc(text, func(name string) string {
			value, isMacro := texts[name]
			if !isMacro || public.MatchString(name) || strings.HasPrefix(value, "(") {
				return name
			}
			return expand(strings.TrimSpace(value))
		})
	}
	var macros []entry
	for name, text := range texts {
		_, isBuiltIn := builtIn[name]
		shadows := slices.ContainsFunc(declared, func(e entry) bool { return e.name == name })
		if !isBuiltIn && !shadows {
			macros = append(macros, entry{name, macro, expand(text)})
		}
	}
	return macros
}

func macroTexts(defines string) map[string]string {
	texts := map[string]string{}
	for _, m := range define.FindAllStringSubmatch(defines, -1) {
		texts[m[1]] = m[2]
	}
	return texts
}
