/* How these headers declare their functions: TC_INLINE in C, and TC_ALWAYS_INLINE in C++. */
#ifndef TILECHECK_INLINE_H
#define TILECHECK_INLINE_H

#ifdef TC_IPU_PATH
/* Code with no line of its own gets its caller's, so a finding names the user's line. */
#define TC_ALWAYS_INLINE __inline__ __attribute__((__always_inline__, __nodebug__))
#else
/* gcc does not report an object that a call copies straight from tile memory. */
#define TC_ALWAYS_INLINE __inline__ __attribute__((__always_inline__))
#endif
#define TC_INLINE static TC_ALWAYS_INLINE

#endif
