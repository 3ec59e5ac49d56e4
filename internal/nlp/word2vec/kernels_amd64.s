#include "textflag.h"

// A row is 800 bytes: 25 registers. gather and scatter take it in two parts, of 13 and 12 registers,
// that stay in Y0-Y12 while the ids go by.
#define TWELVE(OP, at) \
	OP(at+0, Y0);   OP(at+32, Y1);  OP(at+64, Y2);   OP(at+96, Y3); \
	OP(at+128, Y4); OP(at+160, Y5); OP(at+192, Y6);  OP(at+224, Y7); \
	OP(at+256, Y8); OP(at+288, Y9); OP(at+320, Y10); OP(at+352, Y11)
#define FRONT(OP) TWELVE(OP, 0); OP(384, Y12)
#define BACK(OP) TWELVE(OP, 416)

// Throughout: SI is the table, BX the ids, CX their number, AX the index among them, DX the weights,
// and DI the lone vector. ROW points R8 at table[ids[AX]].
#define ROW MOVLQSX (BX)(AX*4), R8; IMULQ $800, R8; ADDQ SI, R8
#define WEIGHTED_ROW ROW; VBROADCASTSS (DX)(AX*4), Y13
#define NEXT(loop) INCQ AX; CMPQ AX, CX; JLT loop

#define ZERO(at, Y) VXORPS Y, Y, Y
#define LOAD(at, Y) VMOVUPS (at)(DI), Y
#define STORE(at, Y) VMOVUPS Y, (at)(DI)
#define GATHER(at, Y) VMULPS (at)(R8), Y13, Y14; VADDPS Y14, Y, Y
#define SCATTER(at, Y) VMULPS Y, Y13, Y14; VADDPS (at)(R8), Y14, Y14; VMOVUPS Y14, (at)(R8)
#define DOT_HELD(at, Y) VMULPS (at)(R8), Y, Y14; VADDPS Y14, Y13, Y13
#define DOT(at, Y) VMOVUPS (at)(DI), Y14; DOT_HELD(at, Y14)
#define FETCH(at, Y) PREFETCHT1 (2*(at))(R8)

// func gatherAVX2(sum, table *row, ids []int32, weights *float32)
TEXT ·gatherAVX2(SB), NOSPLIT, $0-48
	MOVQ sum+0(FP), DI
	MOVQ table+8(FP), SI
	MOVQ ids_base+16(FP), BX
	MOVQ ids_len+24(FP), CX
	MOVQ weights+40(FP), DX
	FRONT(ZERO)
	XORQ AX, AX

front:
	WEIGHTED_ROW
	FRONT(GATHER)
	NEXT(front)
	FRONT(STORE)
	BACK(ZERO)
	XORQ AX, AX

back:
	WEIGHTED_ROW
	BACK(GATHER)
	NEXT(back)
	BACK(STORE)
	VZEROUPPER
	RET

// func scatterAVX2(table *row, ids []int32, weights *float32, v *row)
TEXT ·scatterAVX2(SB), NOSPLIT, $0-48
	MOVQ table+0(FP), SI
	MOVQ ids_base+8(FP), BX
	MOVQ ids_len+16(FP), CX
	MOVQ weights+32(FP), DX
	MOVQ v+40(FP), DI
	FRONT(LOAD)
	XORQ AX, AX

front:
	WEIGHTED_ROW
	FRONT(SCATTER)
	NEXT(front)
	BACK(LOAD)
	XORQ AX, AX

back:
	WEIGHTED_ROW
	BACK(SCATTER)
	NEXT(back)
	VZEROUPPER
	RET

// func dotsAVX2(out *float32, table *row, ids []int32, v *row)
TEXT ·dotsAVX2(SB), NOSPLIT, $0-48
	MOVQ out+0(FP), DX
	MOVQ table+8(FP), SI
	MOVQ ids_base+16(FP), BX
	MOVQ ids_len+24(FP), CX
	MOVQ v+40(FP), DI
	FRONT(LOAD)
	XORQ AX, AX

loop:
	ROW
	VXORPS Y13, Y13, Y13
	FRONT(DOT_HELD)
	BACK(DOT)
	VEXTRACTF128 $1, Y13, X14
	VADDPS X14, X13, X13
	VHADDPS X13, X13, X13
	VHADDPS X13, X13, X13
	VMOVSS X13, (DX)(AX*4)
	NEXT(loop)
	VZEROUPPER
	RET

// func prefetch(table []row, ids []int32)
TEXT ·prefetch(SB), NOSPLIT, $0-48
	MOVQ table_base+0(FP), SI
	MOVQ ids_base+24(FP), BX
	MOVQ ids_len+32(FP), CX
	XORQ AX, AX
	TESTQ CX, CX
	JZ done

loop:
	ROW
	FRONT(FETCH) // 13 cache lines
	NEXT(loop)

done:
	RET
