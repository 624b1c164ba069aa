#include "policy/report.h"

#include <stdarg.h>
#include <strake/status.h>

void strake_report_line(FILE *report, const char *label, const char *format, ...) {
  fprintf(report, "  %-10s ", label);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(report, format, arguments);
  va_end(arguments);
  fputc('\n', report);
}

void strake_report_failure(FILE *report, const char *label) {
  strake_report_line(report, label, "unavailable: %s", strake_last_error());
}
