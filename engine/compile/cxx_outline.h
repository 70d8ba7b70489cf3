/* Splits the user's part of preprocessed C++ into declarations, from its punctuation alone. It
 * knows no types, so it reads code that the host cannot compile. */
#ifndef TC_COMPILE_CXX_OUTLINE_H
#define TC_COMPILE_CXX_OUTLINE_H

#include "engine/compile/cxx_tokens.h"
#include "engine/compile/toolchain.h"

typedef enum {
    TC_CXX_FRAME,    /* a namespace's braces, a using-directive, `public:`, a class's end */
    TC_CXX_DATA,     /* a member that takes room in its class */
    TC_CXX_TYPE,     /* an alias, an enum, or a class up to its opening brace */
    TC_CXX_CONSTANT, /* a variable that is no such member */
    TC_CXX_FUNCTION,
    TC_CXX_OTHER, /* declares nothing: an assertion, a friend, an explicit instantiation */
} tc_cxx_kind;

typedef struct tc_cxx_declaration tc_cxx_declaration;
struct tc_cxx_declaration {
    tc_cxx_declaration *next;
    tc_cxx_declaration *owner; /* the class or namespace that holds it, or NULL */
    tc_cxx_kind kind;
    tc_token first;
    const char *end;
    tc_words names;   /* they point into the text, so no NUL ends them */
    const char *body; /* of a function, with its initialisers; or NULL */
    bool is_class, is_constexpr, is_operator, is_qualified, has_auto, is_pointer;
    bool is_kept; /* for the caller */
};

/* The first declaration of a list in the text's order. NULL if there is none, or no memory. */
tc_cxx_declaration *tc_cxx_outline(const char *preprocessed, tc_arena *arena);

#endif
