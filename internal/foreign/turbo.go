package foreign

import (
	"slices"
	"strings"

	"cmend/internal/source"
	"cmend/internal/syntax"
)

var (
	turboHeaders   = strings.Fields("conio.h graphics.h dos.h bios.h alloc.h")
	turboFunctions = strings.Fields(`clrscr getch getche kbhit gotoxy putch clreol cprintf cscanf cputs textcolor
		textbackground wherex wherey initgraph closegraph randomize flushall`)
)

// IsTurbo says whether an error is the lack of one of Turbo C's headers or functions.
func IsTurbo(d source.Diagnostic) bool {
	return d.Kind == syntax.MissingHeader && slices.Contains(turboHeaders, strings.ToLower(d.Name)) ||
		d.Kind == source.Undefined && slices.Contains(turboFunctions, d.Name)
}

// TurboNames lists the headers and the functions that a program wants from Turbo C, in the order of the text.
func TurboNames(program *syntax.Program) (names []string) {
	for _, problem := range program.Errors {
		if problem.Kind == syntax.MissingHeader && IsTurbo(problem.Diagnostic) {
			names = append(names, problem.Name)
		}
	}
	for i, token := range program.Tokens {
		symbol := program.Facts[i].Symbol
		own := symbol != nil && (symbol.Initialized || symbol.Class != syntax.FunctionName)
		if !own && slices.Contains(turboFunctions, token.Text) && !slices.Contains(names, token.Text) {
			names = append(names, token.Text)
		}
	}
	return names
}
