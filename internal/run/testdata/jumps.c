#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf outer, inner;

static double dive(int n) {
	int cells[n + 1];
	cells[n] = n;
	if (n == 0) longjmp(inner, 0);
	return dive(n - 1) + printf("never %d", cells[n]);
}

static void middle(void) {
	int caught = setjmp(inner);
	printf("inner %d\n", caught);
	if (caught) longjmp(outer, 7);
	dive(5);
}

static int twice(int n) { return printf("%d ", n), 2 * n; }
static long wide(long n) { return n + 1; }

int main(void) {
	volatile int tries = 0;
	void (*through)(void) = middle;
	switch (setjmp(outer)) {
	case 0: through(); puts("never"); break;
	case 7: puts("outer 7");
	}
	for (int i = 0; i < 2; i++) {
		if (i >= 0 && setjmp(outer) < 3) longjmp(outer, ++tries);
		printf("tries %d\n", tries);
	}

	/* Calls through pointers of other types. */
	void (*ignoring)(int) = (void (*)(int))twice;
	int (*unknown)() = twice, (*narrow)(int, int) = (int (*)(int, int))wide;
	void (*release)(void *) = free;
	ignoring(1);
	release(malloc(1));
	printf("%d %d\n", unknown(2), narrow(3, 4));
}
