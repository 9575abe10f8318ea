/* Checked pointers, and the heap. */

/* A lenient run lets the program go this far outside a few objects. Each gets its own spare bytes for that. */
#define REACH 4096
static struct {
	struct header *header;
	byte *bytes;
} spares[16];

/* What comes before a header on the heap. */
struct block {
	u32 size_class;
	struct block *next_free;
	struct header header;
};

static byte *spare(struct header *header, i64 offset) {
	for (int i = 0; i < 16; i++) {
		if (!spares[i].header) spares[i].header = header, spares[i].bytes = grow(2 * REACH + 16);
		if (spares[i].header == header) return spares[i].bytes + REACH + offset;
	}
	return NULL;
}

static int is_read_only(struct header *header) { return DATA_START <= (u32)header && (u32)header < read_only_end; }

/* Returns the header of what a pointer came from, or NULL. A huge index carries into the high half; this undoes it. */
static struct header *origin(ptr p) {
	u32 at = ((u32)HEADER(p) & ~15) + 8;
	return at >= 1024 && at < memory_used ? (struct header *)at : NULL;
}

/* Is called for an access that is not inside its object. Only in a lenient run does it return, with where to go. */
EXPORT(".stray") byte *stray(ptr p, u32 size, int writing) {
	struct header *header = origin(p), found = header ? *header : (struct header){0};
	i64 offset = header ? p - pointer_to(header + 1) : 0;
	int kind = found.tag >> 28, constant = writing && is_read_only(header);
	if (kind < NAMED || kind > LIBRARY) {
		found.tag = TAG((int)header >= shared.stack_limit && (u32)header < stack_end ? GONE : 0, 0);
	} else if (settings.lenient && !constant && offset >= -REACH && offset < (i64)found.size + REACH && size <= 16) {
		spend(4);
		if (kind == FREED && !writing && (u32)p + size <= memory_used) return RAW(p);
		/* An access that starts inside goes on into the padding, or else into the next header. */
		if (offset >= 0 && offset < found.size && offset + size <= (found.size + 7 & ~7)) return RAW(p);
		byte *to = spare(header, offset < 0 ? offset : offset < found.size ? 0 : offset - found.size);
		if (to) return to;
	}
	ending.values[2] = found.size, ending.values[3] = found.tag, ending.values[4] = constant ? 2 : writing;
	stop(STRAY, p, offset);
}

EXPORT(".bad_index") void bad_index(i64 index, i64 length, u32 place) {
	shared.place = place;
	if (!settings.lenient) stop(BAD_INDEX, index, length);
}

/* Returns how many bytes there are from a pointer to the end of its object. */
static u32 room(ptr p, int writing) {
	u32 offset = (u32)p - (u32)(HEADER(p) + 1);
	if ((u32)HEADER(p) >= memory_used || writing && is_read_only(HEADER(p))) return 0;
	return offset < HEADER(p)->size ? HEADER(p)->size - offset : 0;
}

static byte get(ptr p) { return *(room(p, 0) ? RAW(p) : stray(p, 1, 0)); }

static void put(ptr p, byte value) { *(room(p, 1) ? RAW(p) : stray(p, 1, 1)) = value; }

static u64 load(ptr p, int size) {
	u64 value = 0;
	while (size--) value = value << 8 | get(p + size);
	return value;
}

static void store(ptr p, u64 value, int size) {
	for (int i = 0; i < size; i++) put(p + i, value >> 8 * i);
}

LIB(ptr, memmove)(ptr to, ptr from, u64 n) {
	if (n <= room(to, 1) && n <= room(from, 0)) {
		memmove(RAW(to), RAW(from), n);
	} else {
		for (u64 i = 0; i < n; i++) put(to + i, get(from + i));
	}
	spend(n / 64);
	return to;
}

LIB(ptr, memcpy)(ptr to, ptr from, u64 n) { return c_memmove(to, from, n); }

LIB(ptr, memset)(ptr to, int value, u64 n) {
	u64 inside = n < room(to, 1) ? n : room(to, 1);
	if (inside) memset(RAW(to), value, inside);
	for (u64 i = inside; i < n; i++) put(to + i, value);
	spend(n / 64);
	return to;
}

static struct block *free_blocks[128];
static i64 heap_used, heap_taken;

/* Four sizes for each power of two, from 64 bytes on. */
static u32 class_size(int size_class) {
	return size_class < 4 ? 16 * size_class : (4 + size_class % 4) << (size_class / 4 + 3);
}

LIB(ptr, malloc)(u64 size) {
	/* Linux refuses only what is absurd, such as a negative size. */
	if (size >> 36) return error_number.value = 12, 0;
	if (heap_used + size + 16 > settings.memory) stop(NO_MEMORY, size, heap_used);
	int size_class = 0;
	while (class_size(size_class) < size) size_class++;
	/* Freed blocks lie idle while the heap is small, so that a use of one is noticed. */
	struct block *b = heap_taken > 1 << 20 ? free_blocks[size_class] : NULL;
	if (b) {
		free_blocks[size_class] = b->next_free;
	} else {
		b = grow(sizeof *b + class_size(size_class));
		heap_taken += sizeof *b + class_size(size_class);
	}
	*b = (struct block){size_class, NULL, {size, TAG(HEAP, LINE(shared.place))}};
	heap_used += size + 16;
	for (u32 i = 0; settings.garbage && i < size && i < 1 << 20; i += 8) *(u64 *)((byte *)(b + 1) + i) = settings.garbage;
	spend(4);
	return pointer_to(b + 1);
}

static struct block *block_of(ptr p) {
	struct header *header = origin(p);
	i64 offset = header ? p - pointer_to(header + 1) : 0;
	if (!header || header->tag >> 28 != HEAP || offset) stop(BAD_FREE, header ? header->tag : 0, offset);
	return (struct block *)RAW(p) - 1;
}

LIB(void, free)(ptr p) {
	if (!p) return;
	struct block *b = block_of(p);
	heap_used -= b->header.size + 16;
	b->header = (struct header){0, TAG(FREED, LINE(shared.place))};
	b->next_free = free_blocks[b->size_class % 128], free_blocks[b->size_class % 128] = b;
}

LIB(ptr, calloc)(u64 count, u64 size) {
	i64 taken = heap_taken;
	ptr p = c_malloc((double)count * size > 1e15 ? -1 : count * size);
	return p && (heap_taken == taken || settings.garbage) ? c_memset(p, 0, count * size) : p;
}

LIB(ptr, realloc)(ptr p, u64 size) {
	if (!p) return c_malloc(size);
	struct block *b = block_of(p);
	if (!size) return c_free(p), 0;
	if (size <= class_size(b->size_class)) {
		heap_used += (i64)size - b->header.size;
		b->header.size = size;
		return p;
	}
	ptr moved = c_malloc(size);
	if (moved) c_memmove(moved, p, b->header.size), c_free(p);
	return moved;
}

LIB(ptr, aligned_alloc)(u64 alignment, u64 size) { return c_malloc(size); }
