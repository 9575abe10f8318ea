#include <stdio.h>
#include <math.h>
#define MOST 50

struct student {
    char name[20];
    int marks[3];
};

double mean(int values[], int n);

int main(void) {
    struct student class[MOST], *best = class;
    int n, i, j, passed = 0;
    scanf("%d", &n);
    for (i = 0; i < n; i++) { // one line for each student
        scanf("%s", class[i].name);
        for (j = 0; j < 3; j++)
            scanf("%d", &class[i].marks[j]);
        if (mean(class[i].marks, 3) >= 40 && class[i].name[0] != '#') {
            passed++;
            printf("%s passes\n", class[i].name);
        } else if (class[i].marks[0] == 0 || class[i].marks[1] == 0) {
            printf("\n%s was \"absent\"\n", class[i].name);
        }
        if (mean(class[i].marks, 3) > mean(best->marks, 3))
            best = &class[i];
    }
    printf("%d of %d, spread %f\n", passed, n, pow(n - passed, 2));
    return 0;
}

/* The mean of n values. */
double mean(int values[], int n) {
    int sum = 0;
    for (int k = 0; k < n; k++) {
        sum = sum + values[k];
    }
    return (double)(sum) / n;
}
