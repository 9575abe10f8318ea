/* The C library and the guard of a student's program. It is built for wasm32, and serves code with x86-64's sizes,
   whose pointers carry their object: see ../lower/lower.go. Only musl's arithmetic, number formats and calendar are linked. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef int64_t i64;
typedef uint64_t u64;
typedef uint32_t u32;
typedef unsigned char byte;
/* A pointer of the program's. */
typedef u64 ptr;

/* A name that starts with a dot is for the code that lower adds. One that ends in dots takes a struct list. */
#define EXPORT(name) __attribute__((export_name(name)))
/* The library function NAME, which is c_NAME here. */
#define LIB(result, name) EXPORT(#name) result c_##name

/* What the program's code uses directly, at the addresses in lower.go. */
struct shared {
	int fuel; /* left of this slice */
	u32 place;
	int variant, stack, stack_limit;
	u32 call; /* the place of the last recursive call */
	int depth;
	int jump; /* while a longjmp is under way, its value */
	u64 garbage;
};
#define shared (*(struct shared *)16)
#define DATA_START (128 << 10)
#define LINE(place) ((place) >> 12)

/* What comes before the standard input, as in program.go. */
static struct settings {
	i64 variant, fuel, output, memory, stack, garbage, lenient, interactive;
} settings;

/* The numbers of both are in report.go too. */
enum reason {
	TRAPPED, EXITED, NO_FUEL, FLOOD, OVERFLOW, HOST_OVERFLOW, NO_MEMORY, STRAY, BAD_INDEX, BAD_FREE, DIVISION, ABORTED,
	LACK, BAD_LENGTH, NO_AMPERSAND, NO_STRING, BAD_FILE, WAITING
};
enum remark { UNSET, WRONG_TYPE, TOO_FEW, CLOCK, SYSTEM, NO_FILE, ZONE, ENVIRONMENT, SIGNAL, LOCALE, WIDE };

struct header {
	u32 size, tag;
};
/* The top four bits of a tag. The rest is a variable's number, or the line of malloc or of free. */
enum { NAMED = 0xa, HEAP, FREED, LIBRARY, GONE };
#define TAG(kind, rest) ((u32)(kind) << 28 | (rest))
#define HEADER(p) ((struct header *)(u32)((p) >> 32))
#define RAW(p) ((byte *)(u32)(p))
/* A variable that the program may point to. */
#define VISIBLE(type, name) \
	static struct { _Alignas(16) u64 gap; struct header header; __typeof__(type) value; } name = {0, {sizeof(type), TAG(LIBRARY, 0)}}

struct buffer {
	byte *data;
	u32 size, capacity;
};

/* Variable arguments. kinds holds i for an int, l for a long or a pointer, d for a double and D for a long double.
   Without it, they are a va_list of the program's, at list. */
struct list {
	const u64 *values;
	const char *kinds;
	int count, taken;
	int next[3]; /* where to look for the next integer, double and long double */
	ptr list;
};

static _Noreturn void stop(enum reason reason, i64 a, i64 b);
static void note(enum remark remark, u32 place, u32 value);
static void spend(u64 steps);
static void *grow(u64 size);
static void append(struct buffer *b, const void *bytes, u32 n);
