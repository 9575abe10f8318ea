/* printf. On x86-64 integers and floating numbers travel apart, so one of the wrong type shifts only its own kind. */

static struct list typed(const u64 *values, int count) { return (struct list){values, (char *)(values + count), count}; }

/* Returns the bits of the next argument of a kind: i, l, d or D. */
static u64 take(struct list *args, char kind) {
	if (!args->kinds) {
		int size = kind == 'i' ? 4 : kind == 'D' ? 16 : 8;
		args->list = (args->list + size - 1 & -size) + size;
		return load(args->list - size, size < 8 ? size : 8);
	}
	int n = args->taken++, integer = kind == 'i' || kind == 'l', *next = &args->next[integer ? 0 : kind == 'd' ? 1 : 2];
	if (n >= args->count) note(TOO_FEW, shared.place, 0);
	else if (args->kinds[n] != kind && !(kind == 'i' && args->kinds[n] == 'l')) note(WRONG_TYPE, shared.place, n + 1);
	while (*next < args->count) {
		char found = args->kinds[(*next)++];
		if (found == kind || integer && (found == 'i' || found == 'l')) return args->values[*next - 1];
	}
	return integer ? 0x7ffd5a3c9e48 : 0; /* what a register might hold */
}

/* Says whether the next argument is there, and is no pointer. */
static int is_number(struct list *args) { return args->taken < args->count && args->kinds[args->taken] != 'l'; }

/* A stream, or else a string with room for limit bytes. */
struct sink {
	struct stream *stream;
	ptr string;
	u64 limit, count;
};

static void emit(struct sink *to, const char *bytes, u32 n) {
	if (to->stream) write_bytes(to->stream, bytes, n);
	else spend(1 + n);
	for (u32 i = 0; !to->stream && i < n && to->count + i + 1 < to->limit; i++) put(to->string + to->count + i, bytes[i]);
	to->count += n;
}

static void emit_from(struct sink *to, ptr from, u64 n) {
	if (n && n <= room(from, 0)) return emit(to, (char *)RAW(from), n);
	for (u64 i = 0; i < n; i++) emit(to, &(char){get(from + i)}, 1);
}

static void pad(struct sink *to, i64 n) {
	for (; n > 0; n -= 32) emit(to, "                                ", n < 32 ? n : 32);
}

static int read_count(ptr *format) {
	i64 n = 0;
	for (; c_isdigit(get(*format)); ++*format) n = n > INT32_MAX / 10 - 1 ? n : n * 10 + get(*format) - '0';
	return n;
}

/* Reads hh, l and the like, as the bytes of an integer. L and ll give 16, as either asks for a long double. */
static int read_size(ptr *format) {
	for (int size = 4;; ++*format) {
		switch (get(*format)) {
		case 'h': size = size == 2 ? 1 : 2; break;
		case 'l': size = size == 8 ? 16 : 8; break;
		case 'L': case 'q': size = 16; break;
		case 'j': case 'z': case 'Z': case 't': size = 8; break;
		default: return size;
		}
	}
}

/* The widest number, and the most digits after its point. */
#define MAX_DIGITS 2000

static void convert(struct sink *to, ptr *format, struct list *args) {
	char spec[16] = "%", text[MAX_DIGITS + 400];
	int length = 1, c;
	for (; (c = get(*format)) && strchr("#+ -0'I", c); ++*format) {
		if (!strchr(spec, c) && c != '\'' && c != 'I') spec[length++] = c;
	}
	int flags = length, precision = -1;
	i64 width = get(*format) == '*' ? ++*format, (int)take(args, 'i') : read_count(format), n = 0;
	if (get(*format) == '.') precision = get(++*format) == '*' ? ++*format, (int)take(args, 'i') : read_count(format);
	if (width < 0) width = -width, spec[length++] = '-';
	int left = !!strchr(spec, '-'), size = read_size(format), narrow = width > MAX_DIGITS ? 0 : width;
	int digits = precision > MAX_DIGITS ? MAX_DIGITS : precision, unused = size < 8 ? 64 - 8 * size : 0;
	if (!(c = get(*format))) return;
	++*format;
	if (size == 8 && (c == 's' || c == 'c')) note(WIDE, shared.place, 0);
	ptr string = 0;
	u64 bits;
	switch (c) {
	case 'd': case 'i': case 'u': case 'o': case 'x': case 'X':
		bits = take(args, size < 8 ? 'i' : 'l') << unused;
		bits = c == 'd' || c == 'i' ? (u64)((i64)bits >> unused) : bits >> unused;
		if (c == 'd' && length == 1 && precision < 0) { /* by far the most common */
			char *start = text + 24;
			for (u64 rest = (i64)bits < 0 ? -bits : bits; !n || rest; rest /= 10) *--start = '0' + rest % 10, n++;
			if ((i64)bits < 0) *--start = '-', n++;
			pad(to, width - n), spend(n);
			return emit(to, start, n);
		}
		memcpy(spec + length, (char[]){'*', '.', '*', 'l', 'l', c}, 6);
		n = snprintf(text, sizeof text, spec, narrow, digits, bits);
		spend(16 + n);
		break;
	case 'f': case 'F': case 'e': case 'E': case 'g': case 'G': case 'a': case 'A':
		bits = take(args, size == 16 ? 'D' : 'd');
		memcpy(spec + length, (char[]){'*', '.', '*', c}, 4);
		n = snprintf(text, sizeof text, spec, narrow, digits, *(double *)&bits);
		spend(64 + 8 * n);
		break;
	case 'c': text[n++] = take(args, 'i'); break;
	case '%': return emit(to, "%", 1);
	case 'n': return store(take(args, 'l'), to->count, size < 8 ? size : 8);
	case 'p': bits = take(args, 'l'), n = snprintf(text, sizeof text, bits ? "%#llx" : "(nil)", bits); break;
	case 's':
		n = is_number(args), string = take(args, 'l');
		if (n && string && !room(string, 0)) stop(NO_STRING, (int)string, 0);
		n = string ? c_strnlen(string, precision < 0 ? -1 : precision) : (u32)precision < 6 ? 0 : 6;
		memcpy(text, "(null)", 6);
		break;
	default: /* glibc prints what it cannot read */
		emit(to, spec, flags);
		if (width) emit(to, text, snprintf(text, sizeof text, "%lld", width));
		if (precision >= 0) emit(to, text, snprintf(text, sizeof text, ".%d", precision));
		return emit(to, &(char){c}, 1);
	}
	pad(to, left ? 0 : width - n);
	string ? emit_from(to, string, n) : emit(to, text, n);
	pad(to, left ? width - n : 0);
}

static int print(struct sink to, ptr format, struct list args) {
	if (!format) return -1;
	for (spend(4); get(format);) {
		u64 n = 0;
		for (int c; (c = get(format + n)) && c != '%';) n++;
		emit_from(&to, format, n);
		if (get(format += n)) format++, convert(&to, &format, &args);
	}
	if (to.limit) put(to.string + (to.count < to.limit ? to.count : to.limit - 1), 0);
	return to.count;
}

#define PRINTER(name, sink_, ...) \
	EXPORT(#name "...") int c_##name(__VA_ARGS__ __VA_OPT__(,) ptr format, const u64 *values, int count) { \
		return print((struct sink)sink_, format, typed(values, count)); \
	} \
	LIB(int, v##name)(__VA_ARGS__ __VA_OPT__(,) ptr format, ptr list) { \
		return print((struct sink)sink_, format, (struct list){.list = list}); \
	}
#define TO_STRING(s, size) {NULL, s, size}
PRINTER(printf, {stream(STDOUT)})
PRINTER(fprintf, {stream(f)}, u64 f)
PRINTER(sprintf, TO_STRING(s, -1), ptr s)
PRINTER(snprintf, TO_STRING(s, size), ptr s, u64 size)
