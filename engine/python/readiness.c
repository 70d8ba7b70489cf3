/* Asks an interpreter of its own for each function, and calls none. */
#include "engine/python/readiness.h"

#include "engine/python/interpreter.h"
#include "engine/python/request.h"
#include "engine/support/stop.h"

static bool load_imports(tc_loader *loader, const tc_python_function *function,
                         tc_python_reply reply, tc_error *err)
{
    for (const char *path = reply.body; path < reply.body + reply.size_bytes;
         path += strlen(path) + 1)
        if (!tc_loader_file(loader, path, TC_SOURCE_BYTES_MAX, function->at, err))
            return false;
    return true;
}

static bool check_function(tc_loader *loader, tc_python *python, const tc_python_function *function,
                           double most_seconds, tc_error *err)
{
    tc_arena arena = {0};
    tc_text header = {0};
    tc_python_write_name(function, &header);
    const tc_python_reply reply =
        tc_python_ask(python, &(tc_python_request){function, &header, NULL, most_seconds}, &arena);
    bool ok = true;
    if (arena.failed || header.failed)
        ok = tc_fail_memory(err);
    else if (reply.status == TC_PYTHON_UNUSABLE)
        ok = tc_fail(err, function->at, "Python %s cannot load the reference %s:%s: %s",
                     python->versions.text, function->file->path, function->name, reply.body);
    else if (reply.status == TC_PYTHON_DONE)
        ok = load_imports(loader, function, reply, err);
    tc_text_free(&header);
    tc_arena_free(&arena);
    return ok;
}

bool tc_python_check_readiness(tc_loader *loader, double most_seconds, tc_phrase *versions,
                               tc_error *err)
{
    size_t count;
    const tc_python_function *const *functions = tc_loader_python_functions(loader, &count);
    tc_python python = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count && !tc_stop_is_asked(); i++) {
        ok = tc_python_start(&python, err);
        if (!ok && !err->is_system)
            tc_fail(err, functions[i]->at, "%s", err->msg);
        ok = ok && check_function(loader, &python, functions[i], most_seconds, err);
    }
    *versions = python.versions;
    tc_python_end(&python);
    return ok && (!tc_stop_is_asked() || tc_fail(err, TC_NOWHERE, "stopped"));
}
