/* Adds measured rows to a tuning file. */
#ifndef STRAKE_TUNER_SAVE_H
#define STRAKE_TUNER_SAVE_H

#include "tuning/format.h"

/* Puts the rows ahead of any old one that would hide them, drops old rows that they wholly hide,
 * and keeps every other line. A file that does not parse is INVALID, and is left as it is. With no
 * rows, it only checks that a later save could succeed. */
strake_status strake_save_rows(const char *path, const strake_row_list *rows);

#endif
