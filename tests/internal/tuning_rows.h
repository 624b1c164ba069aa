// Tuning rows to and from strings.
#ifndef STRAKE_TESTS_INTERNAL_TUNING_ROWS_H
#define STRAKE_TESTS_INTERNAL_TUNING_ROWS_H

#include <cstdlib>

#include "support/fixture.h"

extern "C" {
#include "tuning/format.h"
}

namespace strake_test {

inline std::vector<strake_algorithm> every_algorithm() {
  std::vector<strake_algorithm> all(STRAKE_ALGORITHM_COUNT);
  for (size_t i = 0; i < all.size(); i++) all[i] = strake_algorithm(i);
  return all;
}

struct ParsedRows {
  strake_status status;
  std::vector<strake_row> rows;
  std::string skipped;
};

inline ParsedRows parse_rows(const std::string &text, const char *file = "my.tuning") {
  // No NUL follows, so that a sanitizer sees a read past the end.
  const std::vector<char> bytes(text.begin(), text.end());
  strake_row_list list{};
  char skipped[4096] = "";
  std::FILE *stream = fmemopen(skipped, sizeof skipped - 1, "w");
  const strake_status status =
      strake_rows_parse_noting(file, bytes.data(), bytes.size(), &list, stream);
  std::fclose(stream);
  ParsedRows parsed{status, {list.rows, list.rows + list.count}, skipped};
  std::free(list.rows);
  return parsed;
}

inline std::string row_text(const strake_row &row,
                            decltype(&strake_row_write) write = strake_row_write) {
  char line[1024] = "";
  std::FILE *stream = fmemopen(line, sizeof line - 1, "w");
  write(&row, stream);
  std::fclose(stream);
  return line;
}

}  // namespace strake_test

#endif
