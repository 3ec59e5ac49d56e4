#include "textflag.h"

// The sums are taken in the order of vek's Dot, so that a result does not depend on which of the two made it.

// Adds the products of eight weights with each of the three inputs.
#define ADD8(at, a, b, c) \
	VMOVUPS     at(DX)(CX*1), Y12;     \
	VFMADD231PS at(SI)(CX*1), Y12, a;  \
	VFMADD231PS at(R10)(CX*1), Y12, b; \
	VFMADD231PS at(R11)(CX*1), Y12, c

#define CLEAR(a, b, c, d) \
	VXORPS a, a, a; \
	VXORPS b, b, b; \
	VXORPS c, c, c; \
	VXORPS d, d, d

// Stores the sum of four registers and the bias.
#define STORE(a, b, c, d, place) \
	VADDPS       a, b, Y12;     \
	VADDPS       Y12, c, Y12;   \
	VADDPS       Y12, d, Y12;   \
	VEXTRACTF128 $1, Y12, X13;  \
	VADDPS       X13, X12, X12; \
	VPERMILPD    $1, X12, X13;  \
	VADDPS       X13, X12, X12; \
	VMOVSHDUP    X12, X13;      \
	VADDSS       X13, X12, X12; \
	VADDSS       (BX), X12, X12; \
	VMOVSS       X12, place

// func applyThriceAVX2(y, x, rows, bias *float32, in, out, stride int)
TEXT ·applyThriceAVX2(SB), NOSPLIT, $0-56
	MOVQ y+0(FP), DI
	MOVQ x+8(FP), SI
	MOVQ rows+16(FP), DX
	MOVQ bias+24(FP), BX
	MOVQ in+32(FP), R8
	MOVQ out+40(FP), R9
	MOVQ stride+48(FP), AX
	LEAQ (SI)(AX*4), R10
	LEAQ (SI)(AX*8), R11
	SHLQ $2, R8
	MOVQ R9, AX

row:
	CLEAR(Y0, Y1, Y2, Y3)
	CLEAR(Y4, Y5, Y6, Y7)
	CLEAR(Y8, Y9, Y10, Y11)
	XORQ CX, CX

weights:
	ADD8(0, Y0, Y4, Y8)
	ADD8(32, Y1, Y5, Y9)
	ADD8(64, Y2, Y6, Y10)
	ADD8(96, Y3, Y7, Y11)
	ADDQ $128, CX
	CMPQ CX, R8
	JLT  weights

	STORE(Y0, Y1, Y2, Y3, (DI))
	STORE(Y4, Y5, Y6, Y7, (DI)(R9*4))
	STORE(Y8, Y9, Y10, Y11, (DI)(R9*8))
	ADDQ R8, DX
	ADDQ $4, BX
	ADDQ $4, DI
	DECQ AX
	JNZ  row
	VZEROUPPER
	RET
