// The least that any wrapper which sees nvcc's status can do: spawn its arguments and wait.
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int /*argc*/, char** argv) {
  pid_t child = 0;
  int status = 1;
  if (posix_spawn(&child, argv[1], nullptr, nullptr, argv + 1, environ) != 0) return 1;
  waitpid(child, &status, 0);
  return status == 0 ? 0 : 1;
}
