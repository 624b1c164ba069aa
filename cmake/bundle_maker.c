/* The program that strake_bundle builds and runs, with the arguments TARGETS FILE. MAKE_CALLS is
 * defined before this text. */
#include <stdio.h>
#include <stdlib.h>
#include <strake/strake.h>

strake_status MAKE_CALLS(strake_policy *policy);

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  strake_policy *compiler;
  void *bundle = NULL;
  size_t size = 0;
  strake_status status = strake_policy_compiler(argv[1], &compiler);
  if (status == STRAKE_OK) status = MAKE_CALLS(compiler);
  if (status == STRAKE_OK) status = strake_kernels_save(compiler, &bundle, &size);
  if (status != STRAKE_OK) {
    fprintf(stderr, "%s: %s\n", strake_status_name(status), strake_last_error());
    return 1;
  }
  strake_policy_close(compiler);
  FILE *file = fopen(argv[2], "wb");
  const bool written = file && fwrite(bundle, 1, size, file) == size;
  free(bundle);
  if (file && fclose(file) == 0 && written) return 0;
  perror(argv[2]);
  return 1;
}
