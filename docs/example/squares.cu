// The manual's example. It uses cudaThreadSynchronize, which CUDA 13 has removed.
#include <cstdio>

__global__ void print_square() { printf("%d\n", threadIdx.x * threadIdx.x); }

int main() {
  print_square<<<1, 8>>>();
  return cudaThreadSynchronize();
}
