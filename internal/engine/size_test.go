package engine

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkSize shows how the time of a whole answer grows with the program, up to the limit.
func BenchmarkSize(b *testing.B) {
	shapes := []struct {
		name, start, end string
		piece            func(i int) string
	}{
		{"one mistake", "", "int main(void) {\n    return 0\n}\n", func(i int) string {
			return fmt.Sprintf("int f%d(int n) {\n    int sum = 0;\n    while (n > 0) {\n        sum += n--;\n    }\n    return sum;\n}\n", i)
		}},
		{"a mistake on each line", "int main(void) {\n    int a = 0;\n", "}\n", func(int) string { return "    a = a + 1\n" }},
		{"prose on one line", "int main(void) { ", "}", func(int) string { return "hello there, my friend. " }},
		{"a warning on each line", "int main(void) {\n    int a = 0;\n", "}\n", func(int) string { return "    if (a = 1) a++;\n" }},
	}
	for _, shape := range shapes {
		for _, size := range []int{MaxBytes / 100, MaxBytes / 10, MaxBytes - 200} {
			var code strings.Builder
			code.WriteString(shape.start)
			for i := 0; code.Len() < size; i++ {
				code.WriteString(shape.piece(i))
			}
			code.WriteString(shape.end)
			b.Run(fmt.Sprintf("%s/%dkB", shape.name, size>>10), func(b *testing.B) {
				for b.Loop() {
					if _, err := ask(Request{Code: code.String()}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
