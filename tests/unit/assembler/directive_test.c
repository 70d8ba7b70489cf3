#include "tests/unit/assembler/rig.h"

TEST(text_is_read_as_people_save_it)
{
    static const tc_asm_accepted rows[] = {
        {"\357\273\277nop\r\n\r\nl: nop\r\n", "nop; nop"},
        {"nop // a; nop\n# nop\nnop /* a\n nop */\n/**/nop # \"", "nop; nop; nop"},
        {".data\n.ascii \"a;#//{\", \"\\n\\101\\x42\\\"\"", "| 613b232f2f7b0a414222"},
        {".data\n.byte ';', '\\n', '#'", "| 3b0a23"},
        {"a: b : \"c d\": nop;; .L$x.1: nop", "nop; nop"},
    };
    tc_asm_rig_accept(rows, TC_COUNT(rows), NULL);
}

TEST(expressions_follow_llvm)
{
    static const tc_asm_accepted rows[] = {
        {".data\n.byte 010, 0x1F, 0b101, 7U, -1, ~1, !0, !5", "| 081f0507fffe0100"},
        {".data\n.byte 1 + 2 & 2, 2 * 3 + 1, 1 << 2 + 1, 7 - 2 - 1, -7 / 2, -7 % 2, 6 ^ 3 | 8",
         "| 03070504fdff0d"},
        {".data\n.byte 1 == 1, 1 < 0, 1 <> 2, 2 && 3, 0 || 0, -1 >> 60, 0 ! 1", "| ff00ff01000ffe"},
        {".data\n.byte end - start, n\nstart: .byte 9\nend: n = end - . + 4", "| 010409"},
        {".data\n.set i, 1\n.byte i\ni = i + 1\n.byte i\n.equ i, 7\n.byte i", "| 010207"},
        {".data\n.quad 0x8000000000000000 / -1", "| 0000000000000080"},
    };
    tc_asm_rig_accept(rows, TC_COUNT(rows), NULL);
}

TEST(data_directives_give_bytes)
{
    static const tc_asm_accepted rows[] = {
        {".data\n.short 1, -2\n.int 3\n.word 4\n.quad -1",
         "| 0100feff0300000004000000ffffffffffffffff"},
        {".data\n.float 1.5, -2\n.double 1", "| 0000c03f000000c0000000000000f03f"},
        {".data\n.asciz \"a\"\n.space 2, 7\n.zero 1\n.fill 2, 2, 0x102", "| 610007070002010201"},
        {".data\n.byte 1\n.align 4\n.byte 2\n.p2align 1, 9\n.balign 16,,3\n.byte 3",
         "| 01000000020903"},
        {".byte 1\n.align 8\nnop", "(data); nop; nop | 01000000"},
        {"l: .int l\nnop\n.short 2", "(data); nop; (data) | 00c00400 | 0200"},
        {".bss\n.space 2\n.lcomm x, 3", "| 0000 | 000000"},
        {".pushsection .rodata.x\n.byte 1\n.popsection\nnop\n.data\n.byte 2\n.previous\nfnop",
         "nop; fnop | 01 | 02"},
        {".section \"odd name\", \"ax\", @progbits\nexitz $m0\n.section plain\nnop",
         "exitz $m0; nop"},
        {".globl f, @function\n.type f, @function\nf: nop\n.size f, . - f\n.extern g", "nop"},
        {".cfi_startproc\n.cfi_adjust_cfa_offset 8\nnop\n.cfi_restore 10\n.cfi_endproc", "nop"},
    };
    tc_asm_rig_accept(rows, TC_COUNT(rows), NULL);
}

TEST(conditions_choose_one_branch)
{
    static const tc_asm_accepted rows[] = {
        {".data\n.if 0\n.byte 1\n.elseif 2\n.byte 2\n.elseif 3\n.byte 3\n.else\n.byte 4\n.endif",
         "| 02"},
        {".data\n.if 0\n.if nonsense\n.else\n.error\n.endif\n%%%\n.else\n.byte 1\n.endif", "| 01"},
        {".data\n.ifc \"a b\", \"a b\"; .byte 1; .endif; .ifc a, A; .byte 2; .endif; .ifnc a,; "
         ".byte 3; .endif",
         "| 0103"},
        {".data\n.ifeq 0; .byte 1; .endif; .ifgt 0; .byte 2; .endif; .ifge 0; .byte 3; .endif",
         "| 0103"},
        {".data\n.iflt -1; .byte 1; .endif; .ifle 1; .byte 2; .endif; .ifeqs \"a\", \"a\"; .byte "
         "3; .endif",
         "| 0103"},
        {".data\nx = 0; .ifdef x; .byte 1; .endif; .ifndef y; .byte 2; .endif; .ifb; .byte 3; "
         ".endif",
         "| 010203"},
        {"l: nop\n.if (. - l) & 7\nfnop\n.endif", "nop; fnop"},
    };
    tc_asm_rig_accept(rows, TC_COUNT(rows), NULL);
}

TEST(macros_take_arguments_as_llvm_does)
{
    static const tc_asm_accepted rows[] = {
        {".data\n.macro m a b=7 c=8\n.byte \\a, \\b, \\c\n.endm\nm 1\nm 1 2, 3\nm 1,,3\nm c=1 a=2",
         "| 010708010203010703020701"},
        {".data\n.macro m a b=0\n.byte \\a, \\b\n.endm\nm 1 + 2\nm (1 + 2) 4\nm 3 -1\nm \"1, 2\"",
         "| 030003040200010200"},
        {".macro m op:vararg\n\\op\n.endm\nm add $m0, $m1, 2\nm", "add $m0, $m1, 2"},
        {".macro m w, r\nld\\w\\()step $\\r, $mzero, $m1+=, 1\n.endm\nm 32 a0",
         "ld32step $a0, $mzero, $m1+=, 1"},
        {".macro m\n.Ll\\@: bri .Ll\\@\n.endm\nm\nm", "bri .Ll0; bri .Ll1"},
        {".macro m x=\"nop\"\n\\x\n.endm\nm\nm \"\"\nm \"fnop; fnop\"", "nop; fnop; fnop"},
        {".data\n.macro down n\n.ifeq \\n\n.exitm\n.endif\n.byte \\n\ndown (\\n-1)\n.endm\ndown 3",
         "| 030201"},
        {".macro outer n\n.macro \\n\nnop\n.endm\n.endm\nouter x\nx\n.purgem x\nouter x", "nop"},
        {".macro half\nfnop\n.endm\n{nop; half}", "{nop; fnop}"},
        {".data\ni = 0\n.rept 2\n.rept 2\n.byte i\ni = i + 1\n.endr\n.endr\n.rept 0\n.error\n.endr",
         "| 00010203"},
        {".irp r, m1, m2 a3\nzero $\\r\n.endr",
         "or $m1, $mzero, $mzero; or $m2, $mzero, $mzero; or $a3, $azero, $azero"},
        {".data\n.irpc c, 123\n.byte \\c\n.endr", "| 010203"},
    };
    tc_asm_rig_accept(rows, TC_COUNT(rows), NULL);
}

TEST(bad_text_and_expressions_are_refused)
{
    static const tc_asm_refused rows[] = {
        {"nop\n  /* nop", "a.s:2:3: comment is never closed"},
        {".ascii \"a", "a.s:1:8: string is never closed"},
        {".ascii \"\\q\"", "a.s:1:9: unknown escape"},
        {"%", "a.s:1:1: expected an instruction, a directive or a label, but found '%'"},
        {".algin 8", "a.s:1:1: unknown directive '.algin'; did you mean '.align'?"},
        {".worker now", "a.s:1:9: expected the end of the statement"},
        {".byte 09", "a.s:1:7: '09' is not a whole number"},
        {".quad 0x10000000000000000", "a.s:1:7: at most 64 bits"},
        {".byte (1", "a.s:1:9: expected ')'"},
        {".byte 1 / 0", "a.s:1:9: divides by zero"},
        {".byte 1 << 64", "a.s:1:9: shift by 0 to 63"},
        {".byte 1, 256", "a.s:1:10: 256 does not fit in 1 byte; it must be from -128 to 255"},
        {"l: .int l * 2", "a.s:1:9: the address of 'l' is not known until linking"},
        {"setzi $m0, SIZE / 4", "a.s:1:12: 'SIZE' is not defined in this file"},
        {"bri 1b", "a.s:1:5: no label '1:' stands before this"},
        {"1: bri 1f", "a.s:1:8: no label '1:' follows this"},
        {"l:\nl:", "a.s:2:1: 'l' is already defined, at a.s:1"},
        {"x = 1\n.equiv x, 2", "a.s:2:1: already defined"},
        {". = 4", "a.s:1:1: '.' cannot be set"},
        {"# 40 \"x.s\"\nnop\n bad", "x.s:41:2: unknown instruction"},
    };
    tc_asm_rig_refuse(rows, TC_COUNT(rows), NULL);
}

TEST(bad_directives_are_refused)
{
    static const tc_asm_refused rows[] = {
        {".error \"no; never\"", "a.s:1:1: no; never"},
        {".if 1f - .\n.endif\n1:", "a.s:1:5: a condition must be known here"},
        {"l: .space l", "a.s:1:11: must be a number, but the address of 'l'"},
        {"nop\n.if 1", "a.s:2:1: never closed; end it with '.endif'"},
        {".endif", "a.s:1:1: has no '.if'"},
        {".if 0\n.else\n.else", "a.s:3:1: follows the '.else'"},
        {".align 12", "a.s:1:8: must be a power of 2"},
        {".data\nnop", "a.s:2:1: section of data"},
        {".byte 0\nnop", "a.s:2:1: leaves it misaligned"},
        {".bss\n.byte 1", "a.s:2:1: can hold only zeros"},
        {".section x, \"q\"", "a.s:1:13: unknown section flags"},
        {".data\n.byte 0\n.section .data, \"ax\"", "a.s:3:17: already holds data"},
        {".popsection", "a.s:1:1: no '.pushsection'"},
        {".allow_invalid_operands", "a.s:1:1: is not supported"},
        {".include \"x\"", "a.s:1:1: no files to read"},
    };
    tc_asm_rig_refuse(rows, TC_COUNT(rows), NULL);
}

TEST(bad_macros_are_refused_with_their_calls)
{
    static const tc_asm_refused rows[] = {
        {".macro inner k\n  setzi $m0,   \\k\n.endm\n.macro outer\n inner -1\n.endm\nouter",
         "a.s:2:16: (in macro 'inner', called at a.s:5:2; in macro 'outer', called at a.s:7:1)"},
        {".macro m op\n\\op $m0, $m99\n.endm\nm abs", "a.s:2:10: unknown register '$m99'"},
        {".macro m\nl: nop\n.endm\nm\nm", "a.s:2:1: end a label with \\@"},
        {".macro m a\n\\b\n.endm\nm 1", "a.s:2:1: '\\b' is no parameter"},
        {".macro m a\n.endm\nm 1 2",
         "a.s:3:5: too many arguments for the macro 'm'; its parameters are a"},
        {".macro m a\n.endm\nm b=1", "a.s:3:3: has no parameter 'b'"},
        {".macro m a:req\n.endm\nm", "a.s:3:1: needs a value for 'a'"},
        {".macro m a\n.endm\nm (1", "a.s:3:3: '(' that is never closed"},
        {".macro m a a\n.endm", "a.s:1:12: already has a parameter 'a'"},
        {".macro m a:vararg b\n.endm", "a.s:1:19: must be the last"},
        {".macro m\n.endm\n.macro m\n.endm", "a.s:3:1: already defined, at a.s:1"},
        {".macro copy_row\n.endm\ncopy_rwo", "a.s:3:1: did you mean 'copy_row'?"},
        {".macro m\nnop", "a.s:1:1: end it with '.endm'"},
        {".rept 2\nnop", "a.s:1:1: end it with '.endr'"},
        {".endr", "a.s:1:1: has no '.rept'"},
        {".exitm", "a.s:1:1: belongs inside a macro"},
        {".purgem m", "a.s:1:1: no macro 'm'"},
    };
    tc_asm_rig_refuse(rows, TC_COUNT(rows), NULL);
}
