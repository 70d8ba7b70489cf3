/* Finds the kernels of sources that no spec names yet. It compiles each source once, however many
 * kernels it has, and runs nothing of it. */
#ifndef TC_COMPILE_SURVEY_H
#define TC_COMPILE_SURVEY_H

#include "engine/compile/c_struct.h"
#include "engine/compile/poplar_class.h"

/* Each further class costs compiling time here, and seconds in each run that tests it. */
enum { TC_SURVEY_CLASSES_MAX = 500 };

typedef struct {
    tc_words paths; /* all in one language */
    tc_words flags; /* -D and -I */
    const tc_device *device;
    const char *wanted; /* one function or class, or a template's instantiations; NULL: all */
    tc_words symbols;   /* if there are any, only classes that start at one of them are wanted */
    bool is_for_device; /* classes and structs are laid out as the device has them */
    tc_text *held_messages; /* gets a failing compiler's messages; NULL: they are printed */
} tc_survey_request;

typedef struct {
    const char *name;                 /* as a spec writes it */
    const tc_c_struct *state;         /* of a function */
    const tc_poplar_class *described; /* of a class */
    bool lacks_compute;               /* no source has the body of its compute() */
} tc_found_kernel;

/* A zeroed one is empty. */
typedef struct {
    tc_arena arena;
    size_t n_kernels, n_libraries;
    tc_found_kernel *kernels;
    tc_library *libraries;
    tc_words templates;     /* vertex templates that nothing instantiates */
    tc_words beyond_limit;  /* classes that were not described */
    tc_words other_symbols; /* of the request's, those at which no class that was found starts */
} tc_survey;

/* To find no kernel is no error, unless one was `wanted` by a name that the sources lack. */
bool tc_survey_functions(const tc_survey_request *request, tc_survey *survey, tc_error *err);
bool tc_survey_classes(const tc_survey_request *request, tc_survey *survey, tc_error *err);
void tc_survey_free(tc_survey *survey);

/* For those two: a recipe that is ready to be preprocessed, and room for a library of each unit. */
bool tc_survey_start(const tc_survey_request *request, tc_survey *survey, tc_recipe *recipe,
                     tc_error *err);
/* Unless the survey has a kernel of that name. Running out of memory shows in its arena. */
void tc_survey_add(tc_survey *survey, tc_found_kernel kernel);
const tc_found_kernel *tc_survey_find(const tc_survey *survey, const char *name);

#endif
