/* string.h and ctype.h. A comparison returns the difference of two bytes, and a class its bit, as glibc's do. */

#define BETWEEN(c, low, high) ((u32)(c) - (low) <= (u32)(high) - (low))
#define CLASS(name, bit, test) LIB(int, name)(int c) { return (test) ? bit : 0; }
CLASS(isupper, 256, BETWEEN(c, 'A', 'Z'))
CLASS(islower, 512, BETWEEN(c, 'a', 'z'))
CLASS(isalpha, 1024, BETWEEN(c | 32, 'a', 'z'))
CLASS(isdigit, 2048, BETWEEN(c, '0', '9'))
CLASS(isxdigit, 4096, c_isdigit(c) || BETWEEN(c | 32, 'a', 'f'))
CLASS(isspace, 8192, c == ' ' || BETWEEN(c, '\t', '\r'))
CLASS(isprint, 16384, BETWEEN(c, ' ', '~'))
CLASS(isgraph, 32768, BETWEEN(c, '!', '~'))
CLASS(isblank, 1, c == ' ' || c == '\t')
CLASS(iscntrl, 2, BETWEEN(c, 0, 31) || c == 127)
CLASS(isalnum, 8, c_isalpha(c) || c_isdigit(c))
CLASS(ispunct, 4, c_isgraph(c) && !c_isalnum(c))
CLASS(isascii, 1, BETWEEN(c, 0, 127))
LIB(int, tolower)(int c) { return c_isupper(c) ? c + 32 : c; }
LIB(int, toupper)(int c) { return c_islower(c) ? c - 32 : c; }
LIB(int, toascii)(int c) { return c & 127; }

LIB(u64, strnlen)(ptr s, u64 most) {
	u32 inside = most < room(s, 0) ? most : room(s, 0);
	u64 n = inside ? strnlen((char *)RAW(s), inside) : 0;
	while (n < most && get(s + n)) n++;
	spend(1 + n / 8);
	return n;
}

LIB(u64, strlen)(ptr s) { return c_strnlen(s, -1); }

static ptr copy_string(ptr to, ptr from, u64 most) {
	u64 n = c_strnlen(from, most);
	c_memmove(to, from, n);
	put(to + n, 0);
	return to + n;
}

LIB(ptr, stpcpy)(ptr to, ptr from) { return copy_string(to, from, -1); }
LIB(ptr, strcpy)(ptr to, ptr from) { return copy_string(to, from, -1), to; }
LIB(ptr, strncat)(ptr to, ptr from, u64 most) { return copy_string(to + c_strlen(to), from, most), to; }
LIB(ptr, strcat)(ptr to, ptr from) { return c_strncat(to, from, -1); }

LIB(ptr, strncpy)(ptr to, ptr from, u64 size) {
	u64 n = c_strnlen(from, size);
	c_memset(to + n, 0, size - n);
	return c_memmove(to, from, n);
}

LIB(ptr, strndup)(ptr s, u64 most) {
	ptr copy = c_malloc(c_strnlen(s, most) + 1);
	return copy_string(copy, s, most), copy;
}

LIB(ptr, strdup)(ptr s) { return c_strndup(s, -1); }

enum comparison { BYTES, TEXT, ANY_CASE };

static int compare(ptr a, ptr b, u64 most, enum comparison how) {
	int difference = 0;
	u64 i = 0;
	for (; i < most; i++) {
		int x = get(a + i), y = get(b + i);
		difference = how == ANY_CASE ? c_tolower(x) - c_tolower(y) : x - y;
		if (difference || how != BYTES && !x) break;
	}
	spend(1 + i);
	return difference;
}

LIB(int, memcmp)(ptr a, ptr b, u64 n) { return compare(a, b, n, BYTES); }
LIB(int, strcmp)(ptr a, ptr b) { return compare(a, b, -1, TEXT); }
LIB(int, strcoll)(ptr a, ptr b) { return compare(a, b, -1, TEXT); }
LIB(int, strncmp)(ptr a, ptr b, u64 n) { return compare(a, b, n, TEXT); }
LIB(int, strcasecmp)(ptr a, ptr b) { return compare(a, b, -1, ANY_CASE); }
LIB(int, strncasecmp)(ptr a, ptr b, u64 n) { return compare(a, b, n, ANY_CASE); }
LIB(void, bzero)(ptr s, u64 n) { c_memset(s, 0, n); }

LIB(ptr, memchr)(ptr s, int c, u64 n) {
	u64 i = 0;
	while (i < n && get(s + i) != (byte)c) i++;
	spend(1 + i);
	return i < n ? s + i : 0;
}

LIB(ptr, strchr)(ptr s, int c) {
	for (; get(s) != (byte)c; s++, spend(1)) {
		if (!get(s)) return 0;
	}
	return s;
}

LIB(ptr, strrchr)(ptr s, int c) {
	for (i64 i = c_strlen(s); i >= 0; i--, spend(1)) {
		if (get(s + i) == (byte)c) return s + i;
	}
	return 0;
}

static ptr search(ptr s, ptr wanted, enum comparison how) {
	for (u64 n = c_strlen(wanted); compare(s, wanted, n, how); s++) {
		if (!get(s)) return 0;
	}
	return s;
}

LIB(ptr, strstr)(ptr s, ptr wanted) { return search(s, wanted, TEXT); }
LIB(ptr, strcasestr)(ptr s, ptr wanted) { return search(s, wanted, ANY_CASE); }

static u64 span(ptr s, ptr set, int inside) {
	u64 n = 0;
	while (get(s + n) && !!c_strchr(set, get(s + n)) == inside) n++, spend(1);
	return n;
}

LIB(u64, strspn)(ptr s, ptr set) { return span(s, set, 1); }
LIB(u64, strcspn)(ptr s, ptr set) { return span(s, set, 0); }
LIB(ptr, strpbrk)(ptr s, ptr set) { return s += span(s, set, 0), get(s) ? s : 0; }

LIB(ptr, strtok_r)(ptr s, ptr separators, ptr saved) {
	if (!s) s = load(saved, 8);
	s += span(s, separators, 1);
	ptr end = s + span(s, separators, 0);
	if (get(end)) put(end++, 0);
	store(saved, end, 8);
	return get(s) ? s : 0;
}

LIB(ptr, strsep)(ptr rest, ptr separators) {
	ptr s = load(rest, 8), end = s ? c_strpbrk(s, separators) : 0;
	if (end) put(end++, 0);
	return store(rest, end, 8), s;
}

VISIBLE(ptr, token_end);
LIB(ptr, strtok)(ptr s, ptr separators) { return c_strtok_r(s, separators, pointer_to(&token_end.value)); }

/* Returns a copy that lasts until the next call. */
static ptr lend(const char *text) {
	VISIBLE(char[64], lent);
	strncpy(lent.value, text, sizeof lent.value - 1);
	return pointer_to(lent.value);
}

/* These are all the errors that the runtime sets. */
static const char *error_text(int number) {
	switch (number) {
	case 0: return "Success";
	case 2: return "No such file or directory";
	case 12: return "Cannot allocate memory";
	case 22: return "Invalid argument";
	case 24: return "Too many open files";
	case 34: return "Numerical result out of range";
	}
	return "Unknown error";
}

LIB(ptr, strerror)(int number) { return lend(error_text(number)); }
LIB(ptr, __errno_location)(void) { return pointer_to(&error_number.value); }
