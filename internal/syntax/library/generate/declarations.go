package main

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

// node is the part of clang's -ast-dump=json that the table needs.
type node struct {
	Kind, Name         string
	TagUsed            string
	Value              any
	IsImplicit         bool
	IsBitfield         bool
	CompleteDefinition bool
	Type               struct{ QualType string }
	Inner              []node
}

// declarations collects the entries of one translation unit.
type declarations struct {
	entries  []entry
	typedefs typedefs
}

func readDeclarations(dump string) ([]entry, error) {
	var unit node
	if err := json.Unmarshal([]byte(dump), &unit); err != nil {
		return nil, err
	}
	d := declarations{typedefs: typedefs{}}
	var nameless *node // the last struct, union or enum, if it had no tag
	for _, n := range unit.Inner {
		switch {
		case n.IsImplicit:
		case n.Kind == "FunctionDecl":
			d.add(n.Name, function, d.typedefs.resolve(n.Type.QualType))
		case n.Kind == "VarDecl":
			d.add(n.Name, variable, d.typedefs.resolve(n.Type.QualType))
		case n.Kind == "TypedefDecl":
			d.addTypedef(n, nameless)
			nameless = nil
		case n.Kind == "EnumDecl":
			d.addEnumerators(n)
			nameless = &n
		case n.Kind == "RecordDecl" && n.Name == "":
			nameless = &n
		case n.Kind == "RecordDecl" && n.CompleteDefinition:
			d.add(n.TagUsed+" "+n.Name, tag, d.members(n))
		}
	}
	return d.entries, nil
}

func (d *declarations) add(name string, kind byte, text string) {
	d.entries = append(d.entries, entry{name, kind, text})
}

func (d *declarations) addTypedef(n node, nameless *node) {
	text := n.Type.QualType
	switch {
	case strings.HasPrefix(text, "enum "):
		text = "unsigned int"
	case nameless != nil && text == nameless.TagUsed+" "+n.Name: // clang lends it the typedef's name
		text = nameless.TagUsed + " __" + n.Name
		d.add(text, tag, d.members(*nameless))
	default:
		text = d.typedefs.resolve(text)
	}
	d.typedefs[n.Name] = text
	d.add(n.Name, typedef, text)
}

func (d *declarations) addEnumerators(enum node) {
	next := 0
	for _, n := range enum.Inner {
		if value, ok := constantIn(n); ok {
			next = value
		}
		d.add(n.Name, constant, strconv.Itoa(next))
		next++
	}
}

// constantIn returns the value of the constant expression under an enumerator or a bit-field.
func constantIn(n node) (int, bool) {
	if digits, ok := n.Value.(string); ok && n.Kind == "ConstantExpr" {
		value, err := strconv.Atoi(digits)
		return value, err == nil
	}
	if len(n.Inner) == 0 {
		return 0, false
	}
	return constantIn(n.Inner[0])
}

var namelessRecord = regexp.MustCompile(`(struct|union) [\w:]*\((?:unnamed|anonymous)[^)]*\)`)

// members returns the body of a struct or union.
func (d *declarations) members(record node) string {
	var fields []string
	nested := ""
	for _, n := range record.Inner {
		switch {
		case n.Kind == "RecordDecl" && n.CompleteDefinition && n.Name != "":
			d.add(n.TagUsed+" "+n.Name, tag, d.members(n))
		case n.Kind == "RecordDecl" && n.CompleteDefinition:
			nested = n.TagUsed + " " + d.members(n)
		case n.Kind == "FieldDecl":
			// A mark holds the place of a nested body, whose brackets are not the field's.
			field := declare(d.typedefs.resolve(namelessRecord.ReplaceAllString(n.Type.QualType, "@")), n.Name)
			if width, ok := constantIn(n); ok && n.IsBitfield {
				field += " : " + strconv.Itoa(width)
			}
			fields = append(fields, strings.Replace(field, "@", nested, 1)+";")
		}
	}
	return "{ " + strings.Join(fields, " ") + " }"
}
