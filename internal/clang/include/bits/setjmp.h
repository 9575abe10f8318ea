typedef long __jmp_buf[8];
