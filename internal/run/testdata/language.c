/* No header: every function of the library is declared by its use. */
struct point { int x; double y; char name[5]; };
struct bits { unsigned a : 3; int b : 5; unsigned long c : 35; };
struct __attribute__((packed)) odd { unsigned n : 24; };
union both { float f; unsigned u; };
struct node { int value; struct node *next; } last = {2}, first = {1, &last};
struct tail { int n; int items[]; };
enum colour { RED, GREEN = 5 };
int table[1000] = {1, 2}, *third = &table[2], grid[3][4];
const char *words[] = {"é\"\\", "two" + 1};
int año = 1;

struct point moved(struct point p) { p.x++, p.name[0] = 'Q'; return p; }
int twice(int n) { return 2 * n; }
int counter() { static int n = 10; return n++; }
int old(a, b) char a; double b; { return a + b; }
int gcd(int a, int b) { if (!b) return a; gcd(b, a % b); }
int depth(int n) { return n ? 1 + depth(n - 1) : 0; }
int total(int n, int m, int a[n][m]) { int s = 0; for (int *p = &a[0][0]; p < &a[n - 1][m]; p++) s += *p; return s; }

main(int argc) {
	struct point p = {1, 2.5, "abc"}, q = moved(p), *r = &(struct point){.y = 7};
	printf("%d %s %d %s %g %g\n", p.x, p.name, q.x, q.name, r->y, sqrt(16));
	struct bits bits = {7, -3, 1ul << 34}; struct odd odd[2] = {{1}, {2}}; union both both = {1.0f};
	bits.a += 2, bits.b *= 2, odd[0].n -= 2;
	printf("%d %d %ld %x %x %x\n", bits.a, bits.b, (long)bits.c, odd[0].n, odd[1].n, both.u);
	int (*functions[])(int) = {twice, depth};
	counter();
	printf("%d %d %d %d %d %d\n", functions[0](4), functions[1](100000), counter(), old('a', 1.5), gcd(12, 18), later(3));
	printf("%d %ld %s %s %d %d\n", first.next->value, third - table, words[0], words[1], GREEN + año, (int)strlen(words[0]));
	struct tail *t = malloc(sizeof *t + 3 * sizeof(int));
	t->items[2] = grid[2][3] = 9;
	for (int n = 1; n < 2000; n++) {
		int a[n % 3 + 1][1000];
		memset(a, 0, sizeof a);
		a[n % 3][999] = n;
		t->items[2] += total(n % 3 + 1, 1000, a);
	}
	printf("%d %d\n", t->items[2], (&grid[0][0])[11]);
	for (int i = 0; i < 6; i++) {
		switch (i) {
		case 0: continue;
		case 1: putchar('a');
		case 2: putchar('b'); break;
		default: for (int j = 0;; j++) { if (j == i) goto next; putchar(j && i > 3 || j == 2 ? '+' : '-'); }
		}
		putchar('.');
	next:;
	}
	int n = 5;
	switch (n % 2) { do { case 0: putchar('x'); case 1: putchar('y'); } while ((n -= 2) > 0); }
	goto inside;
	while (n < 3) { putchar('o'); inside: n++; }
	putchar('\n');
	/* C leaves the order of arguments open, and students rely on gcc's. */
	printf("%d %d %d\n", counter(), twice(counter()), counter() + 1);
	printf("%d %d %d %d\n", n, n++, ++n, n--);
	printf("%d %d %d\n", año, old(año++, counter() - counter() + 0.5), año);
	printf("%d %d\n", twice(n), moved(q).x);
}

int later(int n) { return n + 1; }
