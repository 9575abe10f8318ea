#include <stdio.h>
#include <stdlib.h>

void try(const char *input, const char *format) {
	int a = -1, b = -1, n = sscanf(input, format, &a, &b);
	printf("%d: %d %d\n", n, a, b);
}

void real(const char *input) {
	double x = -1; char rest[20] = "";
	int n = sscanf(input, "%lf%s", &x, rest);
	printf("%d: %.17g [%s]\n", n, x, rest);
}

int main(void) {
	try("1 2", "%d%d"); try("1,2", "%d%d"); try("1 ,2", "%d,%d"); try("", "%d"); try("  ", "%d"); try("x", "%d");
	try("-", "%d"); try("+5 -0", "%d %d"); try("12345", "%2d%2d"); try("0x1f 017", "%i %i"); try("ff 10", "%x %o");
	try("99999999999 99999999999999999999", "%d %d"); try("1 2 3", "%d %*d %d"); try("7%8", "%d%%%d"); try("12 ", "%d %n");
	try("5", "%d %d"); try("1.5", "%d%d"); try("ab", "%c%c"); try("08", "%d"); try("", "x"); try("70000", "%hd");
	real("1.5e3x"); real("-.5"); real("1e"); real("1e+x"); real("inf"); real("nan"); real("0x1p4"); real("1.2.3"); real("."); real("3,5");
	real("0.1"); real("1e400"); real("2-1");
	char word[20], line[20], *end, c;
	float f; long l;
	sscanf("ab-c]d, the rest\nmore", "%[]a-d-], %[^\n]", word, line);
	printf("[%s][%s]\n", word, line);
	l = strtol("  -123abc", &end, 10);
	printf("%ld [%s] %lu %d %g\n", l, end, strtoul("z", NULL, 36), atoi(" 12x"), atof("2.5e1k"));
	strtod("1e5e", &end);
	printf("[%s]\n", end);
	scanf("%ld%f%c", &l, &f, &c);
	printf("%ld %.9f %d\n", l, f, c);
	printf("[%s]\n", gets(line));
	printf("[%s]\n", fgets(line, 4, stdin));
	ungetc('?', stdin);
	scanf("%3s", word);
	char *all = NULL; size_t size = 0;
	l = getline(&all, &size, stdin);
	printf("[%s] %ld [%s] %d\n", word, l, all, feof(stdin));
	printf("%d\n", scanf("%s", word));
	printf("%d\n", getchar());
	printf("%d %d %d\n", feof(stdin), scanf("%d", &l), fgets(line, 9, stdin) == NULL);
}
