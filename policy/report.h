/* The lines of strake_describe's report. */
#ifndef STRAKE_POLICY_REPORT_H
#define STRAKE_POLICY_REPORT_H

#include <stdio.h>

void strake_report_line(FILE *report, const char *label, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Says that `label` is unavailable, with the last error as the reason. */
void strake_report_failure(FILE *report, const char *label);

#endif
