package sandbox

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"cmend/internal/clang"
	"cmend/internal/source"
)

const sorter = `#include <stdio.h>
#include <stdlib.h>

void sort(int a[], int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j + 1 < n - i; j++)
            if (a[j] > a[j + 1]) {
                int larger = a[j];
                a[j] = a[j + 1];
                a[j + 1] = larger;
            }
}

int main()
{
    int n, a[100];
    scanf("%d", &n);
    for (int i = 0; i < n; i++)
        scanf("%d", &a[i]);
    sort(a, n);
    for (int i = 0; i < n; i++)
        printf("%d ", a[i]);
    printf("\n");
    return 0;
}
`

func BenchmarkCheck(b *testing.B) {
	box := start(b, Limits{})
	// As the quick checker does, this vouches for every program that has no misspelt call.
	checker := clang.New(box, func(program string, _ source.Dialect) bool { return !strings.Contains(program, "pritnf") })
	run := func(name string, programs ...string) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := checker.Check(context.Background(), programs, source.Dialect{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	for _, n := range []int{1, 6, 32} {
		run(fmt.Sprint("programs=", n), slices.Repeat([]string{sorter}, n)...)
	}
	run("undeclared", strings.ReplaceAll(sorter, "int n, ", "int "))
	run("no precompiled header", "#define N 1\n"+sorter)
	run("link", strings.ReplaceAll(sorter, "printf", "pritnf"))
}

func BenchmarkWarmStart(b *testing.B) {
	start(b, Limits{}) // fills the cache
	for b.Loop() {
		box, err := New(context.Background(), Options{})
		if err != nil {
			b.Fatal(err)
		}
		if err := box.Close(); err != nil {
			b.Fatal(err)
		}
	}
}
