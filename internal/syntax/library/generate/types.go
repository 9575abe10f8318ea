package main

import (
	"regexp"
	"strings"
)

// typedefs holds type names, already resolved, by the typedef's name.
type typedefs map[string]string

var (
	attribute = regexp.MustCompile(` __attribute__\(\(\w+\)\)`)
	specifier = regexp.MustCompile(`\b((?:const |volatile |restrict )*)((?:struct |union |enum )?\w+)`)
	// hole matches where a name would stand in a type name.
	hole = regexp.MustCompile(`\[|\)|\([^*]|$`)
)

// resolve replaces the typedefs in a type name, as clang prints it.
func (t typedefs) resolve(name string) string {
	name = attribute.ReplaceAllString(name, "")
	// A va_list parameter has decayed to a pointer to a type that only clang can name.
	name = strings.ReplaceAll(name, "struct __va_list_tag *", "__builtin_va_list")
	for _, m := range specifier.FindAllStringSubmatchIndex(name, -1) {
		meaning, ok := t[name[m[4]:m[5]]]
		if !ok {
			continue
		}
		qualifiers, end := name[m[2]:m[3]], m[1]+declaratorLength(name[m[1]:])
		declarator := strings.TrimSpace(name[m[1]:end])
		if at := hole.FindStringIndex(meaning)[0]; strings.Contains(meaning[:at], "*") {
			qualifiers, declarator = "", qualifiers+declarator // they qualify the pointer
		}
		return t.resolve(name[:m[0]] + qualifiers + declare(meaning, strings.TrimSpace(declarator)) + name[end:])
	}
	return name
}

// declaratorLength finds the end of a declarator: that of the text, or of the parameter that it is in.
func declaratorLength(text string) int {
	depth := 0
	for i, c := range text {
		switch {
		case depth == 0 && (c == ',' || c == ')'):
			return i
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
	}
	return len(text)
}

// declare puts a declarator into a type name: "int[3]" and "*p" give "int (*p)[3]".
func declare(typeName, declarator string) string {
	if declarator == "" {
		return typeName
	}
	at := hole.FindStringIndex(typeName)[0]
	before, after := strings.TrimSpace(typeName[:at]), typeName[at:]
	if declarator[0] == '*' && after != "" && after[0] != ')' {
		declarator = "(" + declarator + ")"
	}
	if !strings.HasSuffix(before, "*") {
		before += " "
	}
	return before + declarator + after
}
