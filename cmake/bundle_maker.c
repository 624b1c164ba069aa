/* The program that strake_bundle builds and runs, with the arguments TARGETS FILE. IN_C and IN_CXX
 * are defined before this text: the symbols that the user's function may have. */
#include <stdio.h>
#include <stdlib.h>
#include <strake/strake.h>

__attribute__((weak)) strake_status in_c(strake_policy *policy) __asm__(IN_C);
__attribute__((weak)) strake_status in_cxx(strake_policy *policy) __asm__(IN_CXX);

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  strake_status (*make_calls)(strake_policy *) = in_c ? in_c : in_cxx;
  if (!make_calls) {
    fputs("strake_bundle: SOURCES define no strake_status " IN_C "(strake_policy *)\n", stderr);
    return 1;
  }
  strake_policy *compiler;
  void *bundle = NULL;
  size_t size = 0;
  strake_status status = strake_policy_compiler(argv[1], &compiler);
  if (status == STRAKE_OK) status = make_calls(compiler);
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
