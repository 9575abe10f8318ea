// Go's registers are 64 bits wide, and wasm's addresses 32.
#define AT(pointer) Get pointer; I32WrapI64
#define AT_OFFSET(pointer, offset) AT(pointer); AT(offset); I32Add

// TO_BYTES turns the count of floats on the stack into bytes.
#define TO_BYTES I64Const $2; I64Shl

// REPEAT adds step to counter, and repeats the innermost loop while it is below limit.
#define REPEAT(counter, step, limit) Get counter; I64Const $step; I64Add; Tee counter; Get limit; I64LtS; BrIf $0
