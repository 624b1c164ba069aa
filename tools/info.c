/* strake-info: what Strake finds on this machine. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <strake/strake.h>

enum { USAGE_STATUS = 2 };

static const char usage[] =
    "Usage: strake-info [OPTION]...\n"
    "Prints the backends, devices, compilers, cache and tuning that Strake would use, and why\n"
    "anything is unavailable. Fails if the policy does not open.\n\n"
    "  --policy SPEC   the policy to open (default: $STRAKE_POLICY, else auto)\n"
    "  --rows          print each of its tuning rows\n"
    "  --version       print only the library's version\n";

int main(int count, char **arguments) {
  static const struct option options[] = {{"policy", required_argument, NULL, 'p'},
                                          {"rows", no_argument, NULL, 'r'},
                                          {"version", no_argument, NULL, 'v'},
                                          {"help", no_argument, NULL, 'h'},
                                          {NULL, 0, NULL, 0}};
  const char *spec = NULL;
  unsigned flags = 0;
  for (int option; (option = getopt_long(count, arguments, "h", options, NULL)) != -1;) {
    switch (option) {
      case 'p': spec = optarg; break;
      case 'r': flags |= STRAKE_DESCRIBE_ROWS; break;
      case 'v': puts(strake_version()); return EXIT_SUCCESS;
      case 'h': fputs(usage, stdout); return EXIT_SUCCESS;
      default: fputs(usage, stderr); return USAGE_STATUS;
    }
  }
  if (optind < count) {
    fprintf(stderr, "strake-info: unexpected argument %s\n%s", arguments[optind], usage);
    return USAGE_STATUS;
  }

  char *report;
  const strake_status status = strake_describe(spec, flags, &report);
  if (report) fputs(report, stdout);
  free(report);
  fflush(stdout);
  if (status == STRAKE_OK) return EXIT_SUCCESS;
  fprintf(stderr, "strake-info: %s\n", strake_last_error());
  return EXIT_FAILURE;
}
