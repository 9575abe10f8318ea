/* Streams, and a folder that starts empty. The program's FILE pointer is an index into streams. */

enum { STDIN = 1, STDOUT, STDERR, MAX_STREAMS = 256, MAX_FILES = 256, MAX_STDERR = 64 << 10 };

static struct stream {
	struct buffer *file; /* NULL if it is free */
	u32 position;
	byte readable, writable, appending, at_end, failed, pushed_count, pushed[6];
} streams[MAX_STREAMS] = {[STDIN] = {&input, .readable = 1}, {&out, .writable = 1}, {&err, .writable = 1}};

static struct entry {
	struct buffer name, *file;
} folder[MAX_FILES];

static u32 input_consumed(void) { return streams[STDIN].file == &input ? streams[STDIN].position : 0; }

static struct stream *stream(u64 handle) {
	if (handle == 0 || handle >= MAX_STREAMS || handle > STDERR && !streams[handle].file) stop(BAD_FILE, handle, 0);
	return &streams[handle];
}

static void print_output(const byte *bytes, u32 n) {
	u32 *last = (u32 *)(writes.data + writes.size) - 2, left = settings.output - out.size;
	if (n && left && (!writes.size || last[1] != shared.place)) append(&writes, (u32[]){out.size, shared.place}, 8);
	append(&out, bytes, n < left ? n : left);
	if (n > left && ending.reason != FLOOD) {
		ending.reason = FLOOD, ending.place = shared.place;
		watch_for(200 + fuel_used() / 8);
	}
}

static u32 write_bytes(struct stream *s, const void *bytes, u32 n) {
	struct buffer *file = s->file;
	spend(1 + n / 8);
	if (!s->writable) return s->failed = 1, 0;
	if (!n) return 0;
	if (file == &out) {
		print_output(bytes, n);
	} else if (file == &err) {
		append(&err, bytes, n < MAX_STDERR - err.size ? n : MAX_STDERR - err.size);
	} else {
		if (s->appending) s->position = file->size;
		if ((u64)s->position + n > settings.memory / 8) stop(NO_MEMORY, (u64)s->position + n, -1);
		if (file->size < s->position + n) {
			u32 more = s->position + n - file->size;
			reserve(file, more), memset(file->data + file->size, 0, more), spend(more / 8);
			file->size += more;
		}
		memcpy(file->data + s->position, bytes, n);
		s->position += n;
	}
	return n;
}

/* Writes what is inside its object, and then stops at what is not. */
static u64 write_from(struct stream *s, ptr from, u64 n) {
	u64 inside = n < room(from, 0) ? n : room(from, 0), done = inside ? write_bytes(s, RAW(from), inside) : 0;
	for (u64 i = inside; i < n; i++) done += write_bytes(s, &(byte){get(from + i)}, 1);
	return done;
}

static int read_byte(struct stream *s) {
	spend(1);
	if (s->pushed_count) return s->pushed[--s->pushed_count];
	if (!s->readable) return s->failed = 1, EOF;
	if (s->position < s->file->size) return s->file->data[s->position++];
	if (s->file == &input && settings.interactive) stop(WAITING, 0, 0);
	/* Asking again and again gets dear, since such a loop seldom ends. */
	if (s->file == &input) spend(ending.reads_at_end++ < 200 ? ending.reads_at_end : 200);
	s->at_end = 1;
	return EOF;
}

static int unread_byte(struct stream *s, int c) {
	if (c == EOF || !s->readable || s->pushed_count == sizeof s->pushed) return EOF;
	if (!s->pushed_count && s->position - 1 < s->file->size && s->file->data[s->position - 1] == (byte)c) s->position--;
	else s->pushed[s->pushed_count++] = c;
	return s->at_end = 0, (byte)c;
}

LIB(int, fputc)(int c, u64 f) { return write_bytes(stream(f), &(byte){c}, 1) ? (byte)c : EOF; }
LIB(int, putc)(int c, u64 f) { return c_fputc(c, f); }
LIB(int, putchar)(int c) { return c_fputc(c, STDOUT); }
LIB(int, putchar_unlocked)(int c) { return c_fputc(c, STDOUT); }
LIB(int, fputs)(ptr s, u64 f) { return write_from(stream(f), s, c_strlen(s)), stream(f)->writable ? 1 : EOF; }
LIB(int, puts)(ptr s) { return c_fputs(s, STDOUT), c_putchar('\n'), c_strlen(s) + 1; }
LIB(u64, fwrite)(ptr p, u64 size, u64 count, u64 f) { return size ? write_from(stream(f), p, size * count) / size : 0; }
LIB(int, fgetc)(u64 f) { return read_byte(stream(f)); }
LIB(int, getc)(u64 f) { return c_fgetc(f); }
LIB(int, getchar)(void) { return c_fgetc(STDIN); }
LIB(int, getchar_unlocked)(void) { return c_fgetc(STDIN); }
LIB(int, ungetc)(int c, u64 f) { return unread_byte(stream(f), c); }
LIB(int, feof)(u64 f) { return stream(f)->at_end; }
LIB(int, ferror)(u64 f) { return stream(f)->failed; }
LIB(void, clearerr)(u64 f) { stream(f)->at_end = stream(f)->failed = 0; }
LIB(int, fileno)(u64 f) { return f - 1; }
LIB(int, fflush)(u64 f) { return 0; }
LIB(void, __fpurge)(u64 f) {}
LIB(int, setvbuf)(u64 f) { return 0; }
LIB(void, setbuf)(u64 f) {}

LIB(void, perror)(ptr s) {
	if (s && get(s)) c_fputs(s, STDERR), c_fputs(lend(": "), STDERR);
	c_fputs(c_strerror(error_number.value), STDERR), c_fputc('\n', STDERR);
}

LIB(u64, fread)(ptr to, u64 size, u64 count, u64 f) {
	u64 n = 0;
	for (int c; n < size * count && (c = c_fgetc(f)) != EOF;) put(to + n++, c);
	return size ? n / size : 0;
}

LIB(i64, read)(int descriptor, ptr to, u64 n) { return c_fread(to, 1, n, descriptor + 1); }
LIB(i64, write)(int descriptor, ptr from, u64 n) { return c_fwrite(from, 1, n, descriptor + 1); }

LIB(ptr, fgets)(ptr s, int size, u64 f) {
	int n = 0;
	for (int c = 0; n < size - 1 && c != '\n' && (c = c_fgetc(f)) != EOF;) put(s + n++, c);
	return n || size == 1 ? put(s + n, 0), s : 0;
}

LIB(ptr, gets)(ptr s) {
	int n = 0, c;
	while ((c = c_getchar()) != EOF && c != '\n') put(s + n++, c);
	return n || c != EOF ? put(s + n, 0), s : 0;
}

LIB(i64, getdelim)(ptr line, ptr size, int delimiter, u64 f) {
	i64 n = 0;
	for (int c = EOF; c != delimiter; put(load(line, 8) + n++, c)) {
		if (!load(line, 8) || n + 2 > load(size, 8)) {
			store(line, c_realloc(load(line, 8), 2 * n + 120), 8), store(size, 2 * n + 120, 8);
		}
		if ((c = c_fgetc(f)) == EOF) break;
	}
	return n ? put(load(line, 8) + n, 0), n : -1;
}

LIB(i64, getline)(ptr line, ptr size, u64 f) { return c_getdelim(line, size, '\n', f); }

LIB(i64, ftell)(u64 f) { return (i64)stream(f)->position - stream(f)->pushed_count; }

LIB(int, fseek)(u64 f, i64 offset, int whence) {
	struct stream *s = stream(f);
	offset += whence == SEEK_CUR ? c_ftell(f) : whence == SEEK_END && s->file ? s->file->size : 0;
	if (offset < 0 || offset > INT32_MAX) return error_number.value = 22, -1;
	s->position = offset, s->at_end = s->pushed_count = 0;
	return 0;
}

LIB(void, rewind)(u64 f) { c_fseek(f, 0, SEEK_SET), c_clearerr(f); }
LIB(int, fgetpos)(u64 f, ptr position) { return store(position, c_ftell(f), 8), 0; }
LIB(int, fsetpos)(u64 f, ptr position) { return c_fseek(f, load(position, 8), SEEK_SET); }

/* Returns a file's entry, or else an empty one with its name, or NULL if the folder is full. */
static struct entry *find(ptr path) {
	if (get(path) == '.' && get(path + 1) == '/') path += 2;
	u32 n = c_strlen(path) + 1;
	struct entry *unused = NULL;
	spend(MAX_FILES / 4);
	for (struct entry *e = folder; e < folder + MAX_FILES; e++) {
		if (e->file && e->name.size == n && !memcmp(e->name.data, RAW(path), n)) return e;
		if (!e->file && !unused) unused = e;
	}
	if (unused) unused->name.size = 0, append(&unused->name, RAW(path), n);
	return unused;
}

LIB(int, fclose)(u64 f) { return *stream(f) = (struct stream){0}, 0; }

static u64 open_as(u64 f, ptr path, ptr mode) {
	int letter = get(mode), both = !!c_strchr(mode, '+');
	if (!letter || !strchr("rwa", letter)) return error_number.value = 22, 0;
	struct entry *e = find(path);
	if (!e || f == MAX_STREAMS) return error_number.value = 24, 0;
	if (!e->file && letter == 'r') return note(NO_FILE, shared.place, 0), error_number.value = 2, 0;
	if (!e->file) e->file = grow(sizeof(struct buffer));
	if (letter == 'w') e->file->size = 0;
	u32 start = letter == 'a' && !both ? e->file->size : 0;
	streams[f] = (struct stream){e->file, start, both || letter == 'r', both || letter != 'r', letter == 'a'};
	return f;
}

LIB(u64, fopen)(ptr path, ptr mode) {
	u64 f = STDERR + 1;
	while (f < MAX_STREAMS && streams[f].file) f++;
	return open_as(f, path, mode);
}

LIB(u64, freopen)(ptr path, ptr mode, u64 f) { return path ? c_fclose(f), open_as(f, path, mode) : f; }

LIB(int, remove)(ptr path) {
	struct entry *e = find(path);
	if (!e || !e->file) return error_number.value = 2, -1;
	return e->file = NULL, 0;
}

LIB(int, unlink)(ptr path) { return c_remove(path); }

LIB(int, rename)(ptr from, ptr to) {
	struct entry *e = find(from);
	struct buffer *file = e ? e->file : NULL;
	return c_remove(from) ? -1 : (find(to)->file = file, 0);
}

LIB(u64, tmpfile)(void) {
	ptr name = lend("w+ tmpfile"); /* which serves as the mode too */
	u64 f = c_fopen(name, name);
	return c_remove(name), f;
}
