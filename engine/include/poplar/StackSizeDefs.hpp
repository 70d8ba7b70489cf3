// What assembly needs to declare its stack. The assembler itself knows these two statements:
//
//     DEF_STACK_USAGE BYTES WHERE       the stack of a function, with that of its callees
//     DEF_STACK_SIZE_OWN BYTES WHERE    the function's own, to which its callees' is added
//
// WHERE is a symbol, or the name of a section for all that is in it.
#pragma once

#include "TileConstants.hpp"

#define FUNCTION_IS_WORKER "ax"

// In C and C++ these only advise the vendor's compiler.
#ifndef __ASSEMBLER__
#define DEF_STACK_USAGE(bytes, where)
#define DEF_FUNC_CALL_PTRS(caller, callees)
#endif
