/* scanf, and the functions that read numbers from strings. */

/* A stream, or else a string. left is how much of the field's width is still to be read. */
struct source {
	struct stream *stream;
	ptr string;
	i64 count, left;
};

/* Returns the next byte without taking it. */
static int peek(struct source *in) {
	if (in->left == 0) return EOF;
	if (in->stream) return unread_byte(in->stream, read_byte(in->stream));
	spend(1);
	return get(in->string + in->count) ?: EOF;
}

static int advance(struct source *in) {
	in->left--, in->count++;
	return in->stream ? read_byte(in->stream) : get(in->string + in->count - 1);
}

static int skip_blanks(struct source *in) {
	int c;
	while (c_isspace(c = peek(in))) advance(in);
	return c;
}

/* Takes the next byte if it is this one, in either case. */
static int accept(struct source *in, int c) { return c_tolower(peek(in)) == c && advance(in); }

/* Returns whether there was a digit. What is too large becomes the largest, as with strtol. */
static int read_integer(struct source *in, int base, int is_signed, u64 *result) {
	int negative = accept(in, '-'), found = 0, too_large = 0;
	if (!negative) accept(in, '+');
	if ((base == 0 || base == 16) && (found = accept(in, '0'))) base = accept(in, 'x') ? 16 : base ?: 8;
	base = base ?: 10;
	u64 n = 0, most = is_signed ? (u64)INT64_MAX + negative : UINT64_MAX;
	for (int c, digit; c = peek(in), digit = c_isdigit(c) ? c - '0' : c_isalpha(c) ? c_tolower(c) - 'a' + 10 : 99, digit < base;) {
		too_large |= n > (most - digit) / base;
		n = n * base + digit, found = advance(in);
	}
	if (too_large) error_number.value = 34;
	*result = too_large ? most : negative ? -n : n;
	return found;
}

enum { MAX_NUMBER = 800 };

/* Takes what could be a floating number, and returns as much of its start as fits in text. */
static char *read_floating(struct source *in, char *text) {
	int n = 0, digits = 0, hex = 0, point = 0, exponent = 0, last = 0;
	const char *word = "";
	for (int c; (c = c_tolower(peek(in))) != EOF; last = c, text[n] = advance(in), n += n < MAX_NUMBER) {
		int at_start = !last || n == 1 && (last == '+' || last == '-');
		if (*word && c == *word) word++;
		else if (at_start && (c == 'i' || c == 'n')) word = c == 'i' ? "nfinity" : "an", exponent = -1;
		else if (exponent < 0) break;
		else if (c_isdigit(c) || hex && !exponent && c_isxdigit(c)) digits++;
		else if (c == 'x' && digits == 1 && last == '0' && !point && !hex && !exponent) hex = 1;
		else if (c == '.' && !point && !exponent) point = 1;
		else if (c == (hex ? 'p' : 'e') && digits && !exponent) exponent = 1;
		else if (c != '+' && c != '-' || last && !(exponent && last == (hex ? 'p' : 'e'))) break;
	}
	spend(32 + 4 * n);
	text[n] = 0;
	return text;
}

/* Reads the rest of %[...] */
static void read_set(ptr *format, byte *set) {
	int negated = get(*format) == '^';
	memset(set, negated, 256);
	ptr first = *format += negated;
	for (int c; (c = get(*format)) && (++*format, c != ']' || *format == first + 1);) {
		int is_range = c == '-' && *format > first + 1 && get(*format) != ']' && get(*format - 2) <= get(*format);
		for (int member = is_range ? get(*format - 2) : c; member <= (is_range ? get(*format) : c); member++) set[member] = !negated;
	}
}

static ptr take_target(struct list *args) {
	if (is_number(args)) stop(NO_AMPERSAND, args->taken + 1, 0);
	return take(args, 'l');
}

/* Reads one field. Returns 1 if it did, 0 if the input does not fit, or EOF. */
static int scan_field(struct source *in, ptr *format, struct list *args, int *assigned) {
	int skipped = get(*format) == '*';
	*format += skipped;
	int width = read_count(format), size = read_size(format), c = get(*format);
	if (!c) return 0;
	++*format;
	if (c == 'n') return skipped || (store(take_target(args), in->count, size < 8 ? size : 8), 1);
	if ((c == 'c' || c == '[' ? peek(in) : skip_blanks(in)) == EOF) return EOF;
	if (c == '%') return accept(in, '%');
	in->left = width ?: c == 'c' ? 1 : -1;
	u64 bits;
	if (c == 'c' || c == 's' || c == '[') {
		byte set[256];
		if (size == 8) note(WIDE, shared.place, 0);
		if (c == '[') read_set(format, set);
		ptr to = skipped ? 0 : take_target(args);
		i64 n = 0;
		for (int next; (next = peek(in)) != EOF && (c == '[' ? set[next] : c == 'c' || !c_isspace(next)); n++) {
			if (advance(in), !skipped) put(to + n, next);
		}
		if (!n) return 0;
		if (!skipped && c != 'c') put(to + n, 0);
		return *assigned += !skipped, 1;
	} else if (strchr("diuoxXp", c)) {
		int base = c == 'd' || c == 'u' ? 10 : c == 'i' ? 0 : c == 'o' ? 8 : 16;
		if (!read_integer(in, base, c == 'd' || c == 'i', &bits)) return 0;
	} else if (strchr("fFeEgGaA", c)) {
		char text[MAX_NUMBER + 1], *end;
		if (size < 8) size = 4, *(float *)&bits = strtof(read_floating(in, text), &end);
		else *(double *)&bits = strtod(read_floating(in, text), &end);
		if (end == text) return 0;
	} else {
		return 0;
	}
	if (!skipped) store(take_target(args), bits, size < 8 && c != 'p' ? size : 8), ++*assigned;
	return 1;
}

static int scan(struct source in, ptr format, struct list args) {
	int assigned = 0, state = 1;
	spend(4);
	for (int c; state == 1 && (c = get(format++)); spend(1)) {
		in.left = -1;
		if (c_isspace(c)) skip_blanks(&in);
		else if (c == '%') state = scan_field(&in, &format, &args, &assigned);
		else if (peek(&in) == c) advance(&in);
		else state = peek(&in) == EOF ? EOF : 0;
	}
	return state == EOF && !assigned ? EOF : assigned;
}

#define SCANNER(name, source_, ...) \
	EXPORT(#name "...") int c_##name(__VA_ARGS__ __VA_OPT__(,) ptr format, const u64 *values, int count) { \
		return scan((struct source)source_, format, typed(values, count)); \
	} \
	LIB(int, v##name)(__VA_ARGS__ __VA_OPT__(,) ptr format, ptr list) { \
		return scan((struct source)source_, format, (struct list){.list = list}); \
	}
SCANNER(scanf, {stream(STDIN)})
SCANNER(fscanf, {stream(f)}, u64 f)
SCANNER(sscanf, {.string = s}, ptr s)

static u64 string_to_integer(ptr s, ptr end, int base, int is_signed) {
	struct source in = {.string = s, .left = -1};
	u64 n;
	skip_blanks(&in);
	int found = read_integer(&in, base, is_signed, &n);
	if (end) store(end, found ? s + in.count : s, 8);
	return n;
}

LIB(i64, strtol)(ptr s, ptr end, int base) { return string_to_integer(s, end, base, 1); }
LIB(i64, strtoll)(ptr s, ptr end, int base) { return string_to_integer(s, end, base, 1); }
LIB(u64, strtoul)(ptr s, ptr end, int base) { return string_to_integer(s, end, base, 0); }
LIB(u64, strtoull)(ptr s, ptr end, int base) { return string_to_integer(s, end, base, 0); }
LIB(i64, strtoimax)(ptr s, ptr end, int base) { return string_to_integer(s, end, base, 1); }
LIB(int, atoi)(ptr s) { return c_strtol(s, 0, 10); }
LIB(i64, atol)(ptr s) { return c_strtol(s, 0, 10); }
LIB(i64, atoll)(ptr s) { return c_strtol(s, 0, 10); }

LIB(double, strtod)(ptr s, ptr end) {
	struct source in = {.string = s, .left = -1};
	char text[MAX_NUMBER + 1], *stopped;
	skip_blanks(&in);
	ptr start = s + in.count;
	double value = strtod(read_floating(&in, text), &stopped);
	if (end) store(end, stopped == text ? s : start + (stopped - text), 8);
	return value;
}

LIB(double, strtof)(ptr s, ptr end) { return c_strtod(s, end); }
LIB(double, strtold)(ptr s, ptr end) { return c_strtod(s, end); }
LIB(double, atof)(ptr s) { return c_strtod(s, 0); }
