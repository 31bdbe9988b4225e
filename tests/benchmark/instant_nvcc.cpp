// Real nvcc, but for one input, for which it succeeds at once. A millisecond cannot be measured
// beside the noise of a real compile.
#include <unistd.h>

#include <cstring>

int main(int argc, char** argv) {
  if (std::strcmp(argv[argc - 1], "instant.cu") == 0) return 0;
  execv(REAL_NVCC, argv);
  return 1;
}
