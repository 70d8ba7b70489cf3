/* The HTML, styles and scripts that stand around a page's data. */
#ifndef TC_HTML_FRAME_H
#define TC_HTML_FRAME_H

#include <stdio.h>

size_t tc_frame_bytes(void); /* at most */
/* `data` is JSON that holds no '<'. */
void tc_frame_write(FILE *out, const char *data);

#endif
