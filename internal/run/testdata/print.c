#include <stdio.h>
#include <stdarg.h>
#include <string.h>

void say(const char *format, ...) {
	va_list list, again;
	va_start(list, format);
	va_copy(again, list);
	vprintf(format, list);
	printf("%d\n", va_arg(again, int));
	va_end(list);
}

void main() {
	char text[8], *none = NULL;
	int n;
	printf("[%5d][%-5d][%05d][%+d][% d][%.3d][%*d][%*d][%d]\n", 42, 42, -42, 42, 42, 7, 4, 1, -4, 1, 0);
	printf("[%x][%#X][%#o][%hhd][%hu][%llu][%i][%c][%3c][%%]\n", 255, 255, 8, 300, -1, -1ll, -3, 'a', 'b');
	printf("[%f][%.0f][%.0f][%8.2f][%-8.2f][%08.2f][%e][%g][%G][%a][%lf]\n", 1.5, 0.5, 2.5, 2.675, 1.005, -3.14159, 12345.678, 1e-5, 1e20, 1.0, -0.0);
	printf("[%s][%6s][%-6s][%.2s][%s][%.3s][%p]%n\n", "abc", "abc", "abc", "abc", none, none, NULL, &n);
	printf("%d [%y][%5.2y][% \n", n);
	n = snprintf(text, sizeof text, "%s-%d", "abcde", 1234);
	printf("%d %s %d\n", n, text, snprintf(NULL, 0, "%3000d", 1));
	/* The wrong types, where x86-64 gives them a meaning. */
	printf("%d %d %d\n", 1L << 32 | 5, strlen(text), 6);
	printf("%ld %f %d\n", -1, 3, 2.5);
	say("%d %ld %s %.1f %c|", 1, 1L << 40, "two", 3.5, 'x');
	printf("%d\n", puts("line"));
	putchar('!' + 256);
	fwrite("a\n", 1, 2, stdout);
	fprintf(stderr, "unseen");
	printf("%s 100%", __func__);
}
