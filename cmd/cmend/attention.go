package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/fatih/color"

	"cmend/internal/engine"
	"cmend/internal/source"
)

// shades go from little attention to the most. Without colour, their signs stand under the code.
var shades = []struct {
	sign  string
	paint *color.Color
}{
	{".", color.New(color.FgMagenta)},
	{":", color.New(color.FgMagenta, color.Bold, color.Underline)},
	{"#", color.New(color.FgMagenta, color.Bold, color.ReverseVideo)},
}

func (p *page) attention(glances []engine.Glance) {
	if len(glances) == 0 {
		return
	}
	var key []string
	for i, word := range []string{"a little", "more", "most"} {
		key = append(key, either(color.NoColor, shades[i].sign+" "+word, shades[i].paint.Sprint(word)))
	}
	fmt.Fprintf(p, "  %swhere the network looked (%s)\n", faint.Sprint("Why here: "), strings.Join(key, ", "))
	for len(glances) > 0 {
		n := 1
		for n < len(glances) && glances[n].Start.Line == glances[0].Start.Line {
			n++
		}
		p.WriteString(p.program.shaded(glances[:n]))
		glances = glances[n:]
	}
}

// shaded shows the line that some glances are on.
func (l listing) shaded(glances []engine.Glance) string {
	number := glances[0].Start.Line
	line := l.lines.Line(number)
	var marks []source.Span
	var weights []float64
	for _, g := range glances {
		marks, weights = append(marks, source.Span{Start: g.Start.Byte - line.Start, End: g.End.Byte - line.Start}), append(weights, g.Weight)
	}
	return splitLines(l.code[line.Start:line.End]+"\n", marks)[0].paint(number, keptStyle, func(mark int) (*color.Color, string) {
		shade := shades[int(math.Ceil(weights[mark]*float64(len(shades))))-1]
		return shade.paint, shade.sign
	})
}
