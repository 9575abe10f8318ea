#include<stdio.h>
int count[10];
int main()
{
	int n,d,total=0,r;
	char c;
	scanf("%d %c",&n,&c);
	do
	{
		d=n%10;
		count[d]++;
		total=total+d*d;
		n=n/10;
	}
	while(n>0);
	switch(c)
	{
		case 't':
			printf("%d",total);
			break;
		default:
			for(r=1;r<=9;r++)
			{
				if((count[r]>0)&&(count[r-1]==0))
					printf("%d ",2*r);
			}
	}
	return 0;
}
