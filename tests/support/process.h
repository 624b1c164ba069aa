// Runs this program again as a small Strake user, for what one process cannot show: the disk
// cache, the environment, and what is printed.
#ifndef STRAKE_TESTS_SUPPORT_PROCESS_H
#define STRAKE_TESTS_SUPPORT_PROCESS_H

#include <sys/types.h>

#include <cstdio>
#include <string>
#include <vector>

namespace strake_test {

// The first argument of a child, whose others are described in child.cpp.
constexpr const char *kChildFlag = "--child";
int child_main(const std::vector<std::string> &arguments);

// "NAME=value" sets a variable, and "NAME" unsets it.
using Environment = std::vector<std::string>;

struct ChildResult {
  bool succeeded;
  std::string out;
  std::string err;
};

class Child {
 public:
  // Unless it `is_self`, the first argument is the program.
  Child(const std::vector<std::string> &arguments, const Environment &changes, bool is_self = true);
  Child(const Child &) = delete;
  Child &operator=(const Child &) = delete;
  ~Child();

  ChildResult wait();

 private:
  std::FILE *out_;
  std::FILE *err_;
  pid_t pid_ = 0;
};

ChildResult run_program(const std::vector<std::string> &command);
ChildResult run_child(const std::vector<std::string> &arguments, const Environment &changes);

std::vector<std::string> lines_with(const std::string &text, const std::string &part);

// Changes this process's environment until the end of the scope.
class ScopedEnvironment {
 public:
  explicit ScopedEnvironment(const Environment &changes);
  ScopedEnvironment(const ScopedEnvironment &) = delete;
  ScopedEnvironment &operator=(const ScopedEnvironment &) = delete;
  ~ScopedEnvironment();

 private:
  Environment undo_;
};

class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;
  ~TemporaryFolder();

  const std::string &path() const { return path_; }

 private:
  std::string path_;
};

// The regular files at any depth, or none if the folder is missing.
std::vector<std::string> files_under(const std::string &folder);
std::string read_file(const std::string &path);
void write_file(const std::string &path, const std::string &contents);

}  // namespace strake_test

#endif
