#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ctype.h>
#include <errno.h>

struct pair { int key; char tag; };
int by_key(const void *a, const void *b) { return ((struct pair *)a)->key - ((struct pair *)b)->key; }
void goodbye(void) { puts("goodbye"); }

int main(int argc, char **argv) {
	atexit(goodbye);
	char a[20] = "apple", b[20] = "apricot", list[] = ",one, two,,three", names[][4] = {"c", "a", "b"}, *saved;
	printf("%d %d %d %d %d %d\n", argc, argv[1] == NULL, strcmp(a, b), strncmp(a, b, 2), strcmp(a, b + 7), memcmp(b, a, 4) > 0);
	printf("%s ", strcat(strncat(strcpy(a, "x"), b, 3), "!"));
	printf("%s %s %s %zu %zu %s\n", strchr(b, 'r'), strrchr(b, 'o'), strstr(b, "ic"), strspn(b, "pa"), strcspn(b, "t"), strpbrk(b, "ci"));
	memmove(b + 1, b, 5), strncpy(a, "hi", 4);
	printf("%s %s %d\n", b, a, a[3]);
	for (char *word = strtok(list, ", "); word; word = strtok(NULL, ", ")) printf("[%s]", word);
	int c = 'a', d = '5';
	printf("%d %d %d %d %d %c%c\n", isalpha(c), islower(c), isalnum(d), isspace(d), ispunct(c), toupper(c), tolower(d));
	struct pair pairs[] = {{3, 'a'}, {1, 'b'}, {3, 'c'}, {2, 'd'}, {1, 'e'}}, wanted = {2};
	qsort(pairs, 5, sizeof *pairs, by_key);
	qsort(names, 3, 4, (int (*)(const void *, const void *))strcmp);
	for (int i = 0; i < 5; i++) putchar(pairs[i].tag);
	printf(" %c %s%s%s\n", ((struct pair *)bsearch(&wanted, pairs, 5, sizeof wanted, by_key))->tag, names[0], names[1], names[2]);

	long *numbers = NULL, sum = 0;
	for (int i = 0; i < 5000; i++) (numbers = realloc(numbers, (i + 1) * sizeof(long)))[i] = i;
	for (int i = 0; i < 5000; i++) sum += numbers[i];
	for (int i = 0; i < 2000; i++) {
		int *zeros = calloc(100000, sizeof(int));
		sum += zeros[i]++ + zeros[0];
		free(zeros);
	}
	printf("%ld %d\n", sum, malloc(-argc) == NULL);

	FILE *f = fopen("notes.txt", "r");
	printf("%d %s\n", f == NULL, strerror(errno));
	f = fopen("notes.txt", "w");
	fprintf(f, "%d %s\n", 12, "words"), fclose(f);
	f = fopen("./notes.txt", "a+");
	fputs("more", f), rewind(f);
	fscanf(f, "%d %s", &c, a), fseek(f, -3, SEEK_END);
	printf("%d %s %ld\n", c, a, ftell(f));
	printf("%zu %.3s\n", fread(b, 1, 9, f), b);
	fclose(f);
	printf("%d\n", rename("notes.txt", "other.txt"));
	freopen("other.txt", "r", stdin);
	printf("%c %d %d\n", getchar(), remove("other.txt"), remove("notes.txt"));
	exit(0);
}
