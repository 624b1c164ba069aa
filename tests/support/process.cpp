#include "support/process.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <stdexcept>

namespace strake_test {
namespace {

namespace fs = std::filesystem;

std::FILE *checked(std::FILE *file) {
  if (!file) throw std::runtime_error("cannot open a file");
  return file;
}

std::string read_all(std::FILE *file) {
  std::rewind(file);
  std::string text;
  for (int character = 0; (character = std::fgetc(file)) != EOF;)
    text += static_cast<char>(character);
  return text;
}

Environment changed_environment(const Environment &changes) {
  Environment variables;
  for (char **variable = environ; *variable; variable++) variables.emplace_back(*variable);
  for (const std::string &change : changes) {
    const std::string prefix = change.substr(0, change.find('=')) + "=";
    const auto is_changed = [&](const std::string &each) { return each.rfind(prefix, 0) == 0; };
    variables.erase(std::remove_if(variables.begin(), variables.end(), is_changed),
                    variables.end());
    if (is_changed(change)) variables.push_back(change);
  }
  return variables;
}

// Returns the change that undoes this one.
std::string apply_change(const std::string &change) {
  const std::string name = change.substr(0, change.find('='));
  const char *old_value = std::getenv(name.c_str());
  std::string undo = old_value ? name + "=" + old_value : name;
  if (name == change) {
    unsetenv(name.c_str());
  } else {
    setenv(name.c_str(), &change[name.size() + 1], 1);
  }
  return undo;
}

std::vector<char *> null_terminated(std::vector<std::string> &strings) {
  std::vector<char *> pointers(strings.size() + 1, nullptr);
  for (size_t i = 0; i < strings.size(); i++) pointers[i] = strings[i].data();
  return pointers;
}

}  // namespace

Child::Child(const std::vector<std::string> &arguments, const Environment &changes, bool is_self)
    : out_(checked(std::tmpfile())), err_(checked(std::tmpfile())) {
  std::vector<std::string> command;
  if (is_self) command = {fs::read_symlink("/proc/self/exe"), kChildFlag};
  command.insert(command.end(), arguments.begin(), arguments.end());
  Environment variables = changed_environment(changes);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(out_), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(err_), STDERR_FILENO);
  const int error =
      posix_spawnp(&pid_, is_self ? "/proc/self/exe" : command[0].c_str(), &actions, nullptr,
                   null_terminated(command).data(), null_terminated(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::runtime_error("cannot start " + command[0]);
}

Child::~Child() {
  if (pid_ != 0) waitpid(pid_, nullptr, 0);
  std::fclose(out_);
  std::fclose(err_);
}

ChildResult Child::wait() {
  int status = 0;
  const bool ended = waitpid(pid_, &status, 0) == pid_;
  pid_ = 0;
  return {ended && WIFEXITED(status) && WEXITSTATUS(status) == 0, read_all(out_), read_all(err_)};
}

ChildResult run_program(const std::vector<std::string> &command) {
  return Child(command, {}, false).wait();
}

ChildResult run_child(const std::vector<std::string> &arguments, const Environment &changes) {
  return Child(arguments, changes).wait();
}

std::vector<std::string> lines_with(const std::string &text, const std::string &part) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);)
    if (line.find(part) != std::string::npos) lines.push_back(line);
  return lines;
}

ScopedEnvironment::ScopedEnvironment(const Environment &changes) {
  for (const std::string &change : changes) undo_.insert(undo_.begin(), apply_change(change));
}

ScopedEnvironment::~ScopedEnvironment() {
  for (const std::string &change : undo_) apply_change(change);
}

TemporaryFolder::TemporaryFolder() : path_(fs::temp_directory_path() / "strake-test-XXXXXX") {
  if (!mkdtemp(path_.data())) throw std::runtime_error("cannot make " + path_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::vector<std::string> files_under(const std::string &folder) {
  std::vector<std::string> files;
  if (!fs::is_directory(folder)) return files;
  for (const fs::directory_entry &entry : fs::recursive_directory_iterator(folder))
    if (entry.is_regular_file()) files.push_back(entry.path());
  return files;
}

std::string read_file(const std::string &path) {
  std::FILE *file = checked(std::fopen(path.c_str(), "rb"));
  std::string contents = read_all(file);
  std::fclose(file);
  return contents;
}

void write_file(const std::string &path, const std::string &contents) {
  std::FILE *file = checked(std::fopen(path.c_str(), "wb"));
  const bool written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  if (std::fclose(file) != 0 || !written) throw std::runtime_error("cannot write " + path);
}

}  // namespace strake_test
