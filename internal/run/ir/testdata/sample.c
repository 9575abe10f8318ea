struct point { char tag; double x; struct point *next; } origin = {'o', 1.5, &origin};
int table[40] = {1, 2}, *third = &table[2];
long double half = 0.5L;
int printf(const char *, ...);

int main(void) {
	struct point p = origin;
	for (int i = 0; i < 9 && *third == 0; i++)
		switch (i) {
		case 1: table[i] = 7 / i; break;
		case -2: p.x *= i;
		}
	__asm__("nop");
	return printf("\"%f\"\\\n", p.x);
}
