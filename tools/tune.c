/* strake-tune: tunes a policy on this machine, and saves the rows. */
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <strake/strake.h>
#include <string.h>
#include <unistd.h>

enum { BAR_WIDTH = 40, USAGE_STATUS = 2, MAX_FILE_BYTES = 256 << 20 };

static const char usage[] =
    "Usage: strake-tune [OPTION]...\n"
    "Searches for the fastest settings on this GPU or CPU, and saves them.\n\n"
    "  --policy SPEC      what to tune (default: $STRAKE_POLICY, else auto)\n"
    "  --budget SECONDS   start no new step after this long (default: 60)\n"
    "  --output FILE      the file to update (default: $STRAKE_TUNING, else\n"
    "                     ~/.config/strake/tuning, which policies load by themselves)\n"
    "  --algorithm NAME   only that one, such as scan (strake-info lists them, with their rows)\n"
    "  --max-mib MIB      the size of each of three arrays (default: 1024 on a GPU, 256 on a "
    "CPU)\n\n"
    "To tune the scan of one type and operator:\n"
    "  --type TYPE        a built-in type such as f32, or NAME:SIZE:ALIGNMENT for a struct\n"
    "  --op NAME          the operator (default: +)\n"
    "  --source FILE      C that defines the struct and the operator\n"
    "  --sample FILE      typical items, as raw bytes (default: floats near 1)\n";

static _Noreturn void refuse(const char *option, const char *value, const char *cause) {
  fprintf(stderr, "strake-tune: --%s %s: %s\n", option, value, cause);
  exit(USAGE_STATUS);
}

static double positive_number(const char *option, const char *text) {
  char *end;
  const double number = strtod(text, &end);
  if (*end || !(number > 0 && number < 1e9)) refuse(option, text, "not a positive number");
  return number;
}

/* Ends with a NUL, and lasts until exit. */
static char *read_file(const char *option, const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  char *contents = NULL, chunk[4096];
  FILE *copy = file ? open_memstream(&contents, size) : NULL;
  if (!copy) refuse(option, path, strerror(errno));
  for (size_t got; (got = fread(chunk, 1, sizeof chunk, file));)
    if (fwrite(chunk, 1, got, copy) != got || ftell(copy) > MAX_FILE_BYTES)
      refuse(option, path, "too large");
  if (ferror(file) || fclose(copy) != 0) refuse(option, path, strerror(errno));
  fclose(file);
  return contents;
}

static strake_type find_type(const char *text) {
  for (strake_type type = STRAKE_I8; type <= STRAKE_BF16; type++)
    if (strcmp(text, strake_type_name(type)) == 0) return type;
  char name[256], *end = strchr(text, ':');
  snprintf(name, sizeof name, "%.*s", (int)strcspn(text, ":"), text);
  const size_t size = end ? strtoul(end + 1, &end, 10) : 0;
  const size_t align = size && *end == ':' ? strtoul(end + 1, &end, 10) : 0;
  if (!align || *end) refuse("type", text, "not a built-in type, or NAME:SIZE:ALIGNMENT");
  strake_type type;
  if (strake_type_define(name, size, align, &type) != STRAKE_OK)
    refuse("type", text, strake_last_error());
  return type;
}

static void draw_bar(void *context, double done) {
  (void)context;
  char bar[BAR_WIDTH + 1] = "";
  memset(bar, '#', (size_t)(done * BAR_WIDTH));
  if (done < 1)
    fprintf(stderr, "\r[%-*s] %2d%%", BAR_WIDTH, bar, (int)(100 * done));
  else
    fprintf(stderr, "\r%*s\r", BAR_WIDTH + 7, "");
}

static void print_row(void *rows, const strake_tuned_row *row) {
  if ((*(size_t *)rows)++ == 0) printf("%10s %10s %6s  row\n", "before, us", "after, us", "tried");
  printf("%10.2f %10.2f %6zu  %s", row->seconds_before * 1e6, row->seconds_after * 1e6,
         row->candidates, row->text);
  if (row->rejected) printf("  # %zu failed their check", row->rejected);
  putchar('\n');
}

/* Returns the policy's spec. */
static const char *read_options(int count, char **arguments, strake_tune_args *args) {
  static const struct option options[] = {{"policy", required_argument, NULL, 'p'},
                                          {"budget", required_argument, NULL, 'b'},
                                          {"output", required_argument, NULL, 'o'},
                                          {"algorithm", required_argument, NULL, 'a'},
                                          {"max-mib", required_argument, NULL, 'm'},
                                          {"type", required_argument, NULL, 't'},
                                          {"op", required_argument, NULL, 'x'},
                                          {"source", required_argument, NULL, 's'},
                                          {"sample", required_argument, NULL, 'd'},
                                          {"help", no_argument, NULL, 'h'},
                                          {NULL, 0, NULL, 0}};
  const char *spec = NULL, *sample = NULL;
  size_t size;
  for (int option; (option = getopt_long(count, arguments, "h", options, NULL)) != -1;) {
    switch (option) {
      case 'p': spec = optarg; break;
      case 'b': args->budget_seconds = positive_number("budget", optarg); break;
      case 'o': args->file = optarg; break;
      case 'a': args->algorithm = optarg; break;
      case 'm': args->max_bytes = (size_t)(positive_number("max-mib", optarg) * (1 << 20)); break;
      case 't': args->type = find_type(optarg); break;
      case 'x': args->op = optarg; break;
      case 's': args->source = read_file("source", optarg, &size); break;
      case 'd': sample = optarg; break;
      default:
        fputs(usage, option == 'h' ? stdout : stderr);
        exit(option == 'h' ? EXIT_SUCCESS : USAGE_STATUS);
    }
  }
  if (optind < count) {
    fprintf(stderr, "strake-tune: %s is not an option\n%s", arguments[optind], usage);
    exit(USAGE_STATUS);
  }
  if (sample) {
    const size_t item = strake_type_size(args->type);
    args->sample = read_file("sample", sample, &size);
    if (!item || !size || size % item)
      refuse("sample", sample, "not a whole number of --type items");
    args->sample_count = size / item;
  }
  return spec;
}

int main(int count, char **arguments) {
  static size_t rows;
  static strake_tune_args args = {.report = print_row, .context = &rows};
  if (isatty(STDERR_FILENO)) args.progress = draw_bar;
  strake_policy *policy;
  strake_status status = strake_policy_open(read_options(count, arguments, &args), &policy);
  if (status == STRAKE_OK) status = strake_tune(policy, &args);
  if (status == STRAKE_OK) {
    printf("Saved %zu rows to %s.\n", rows, args.file ? args.file : "the default tuning file");
  } else {
    if (args.progress) draw_bar(NULL, 1);
    fprintf(stderr, "strake-tune: %s\n", strake_last_error());
  }
  strake_policy_close(policy);
  return status == STRAKE_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
