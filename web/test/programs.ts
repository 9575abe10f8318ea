export const CORRECT = '#include <stdio.h>\n\nint main(void) {\n    printf("hello\\n");\n    return 0;\n}\n';

/** CORRECT without the semicolon of line 4. */
export const BROKEN = CORRECT.replace(");", ")");
