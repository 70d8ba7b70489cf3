// y = a * x, on one worker. The vertex's state holds the spec's fields, a word each.
#define x m0
#define y m1
#define n m2

.text
.worker
.globl gain
gain:
    ld32 $x, $mvertex_base, 0
    ld32 $y, $mvertex_base, 1
    ld32 $a0, $mvertex_base, 2
    ld32 $n, $mvertex_base, 3
    brz $n, done
loop:
    ld32step $a1, $mzero, $x+=, 1
    add $n, $n, -1
    f32mul $a1, $a1, $a0
    st32step $a1, $mzero, $y+=, 1
    brnz $n, loop
done:
    exitz $mzero
