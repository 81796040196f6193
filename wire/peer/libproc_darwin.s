#include "textflag.h"

// Each function of libproc_darwin.go gets a jump, and a variable that holds the jump's address.

TEXT listpids<>(SB),NOSPLIT,$0-0
	JMP libc_proc_listpids(SB)
GLOBL ·procListPIDs(SB), RODATA, $8
DATA ·procListPIDs(SB)/8, $listpids<>(SB)

TEXT pidinfo<>(SB),NOSPLIT,$0-0
	JMP libc_proc_pidinfo(SB)
GLOBL ·procPIDInfo(SB), RODATA, $8
DATA ·procPIDInfo(SB)/8, $pidinfo<>(SB)

TEXT pidfdinfo<>(SB),NOSPLIT,$0-0
	JMP libc_proc_pidfdinfo(SB)
GLOBL ·procPIDFDInfo(SB), RODATA, $8
DATA ·procPIDFDInfo(SB)/8, $pidfdinfo<>(SB)
