/* Puts a file of the source tree into the binary. Make finds the path and tracks it. */
#ifndef TC_SUPPORT_EMBED_H
#define TC_SUPPORT_EMBED_H

/* At file scope, defines `const char name[]`: the file's text, ended by a NUL. The name must be
 * unique in the program, as link-time optimisation may move its users to another object file. */
#define TC_EMBED(name, path)                                                          \
    __asm__(".pushsection .rodata\n.globl " #name "\n.hidden " #name "\n" #name ":\n" \
            ".incbin \"" path "\"\n.byte 0\n.popsection");                            \
    extern __attribute__((visibility("hidden")))                                      \
    const char name[] /* NOLINT(bugprone-macro-parentheses) */

#endif
