/* A change between two runs, in words. */
#ifndef TC_WORDING_CHANGE_WORDS_H
#define TC_WORDING_CHANGE_WORDS_H

typedef struct {
    const char *message; /* complete by itself */
    const char *a, *b;   /* what each run has there; NULL: nothing to show */
} tc_change_words;

#endif
