export const CORRECT = '#include <stdio.h>\n\nint main(void) {\n    printf("hello\\n");\n    return 0;\n}\n';

/** CORRECT without the semicolon of line 4. */
export const BROKEN = CORRECT.replace(");", ")");

/** It leaves out the last number, on line 6. */
export const SUM = `#include <stdio.h>

int main(void) {
    int n, sum = 0;
    scanf("%d", &n);
    for (int i = 1; i < n; i++)
        sum += i;
    printf("%d\\n", sum);
    return 0;
}
`;
