#define _GNU_SOURCE
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int main(void) {
	char text[80], list[] = "a,,B", *rest = list;
	time_t moment = 951782400 + 3723;
	struct tm *date = gmtime(&moment), birthday = {.tm_year = 123, .tm_mon = 12, .tm_mday = 32, .tm_hour = 12};
	printf("%d %d %d %d %s", date->tm_year, date->tm_mon, date->tm_wday, date->tm_yday, asctime(date));
	printf("%zu ", strftime(text, sizeof text, "%A %d %B %Y, %H:%M:%S %p %j %x", date));
	puts(text);
	printf("%zu\n", strftime(text, 4, "%Y", date));
	moment = mktime(&birthday);
	printf("%d %d %d %s", birthday.tm_year, birthday.tm_mon, birthday.tm_wday, ctime(&moment));

	printf("%s ", strcasestr(list, ",b"));
	while (rest) printf("[%s]", strsep(&rest, ","));
	printf(" %f", drand48());
	srand48(5);
	printf(" %ld %g %d\n", lrand48(), fma(2, moment % 2 + 3, 4), ilogb(moment));
}
