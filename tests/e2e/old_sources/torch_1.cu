// Written for torch 1.4. It uses something of each header in config/ports that is for torch.
#include <TH/TH.h>
#include <THC/THC.h>
#include <torch/types.h>

#include <THC/THCAtomics.cuh>
#include <THC/THCDeviceUtils.cuh>
#include <THC/THCThrustAllocator.cuh>

extern THCState* state;

template <typename T>
__global__ void add_positive(const T* values, T* sum) {
  if (THCNumerics<T>::gt(values[threadIdx.x], 0)) atomicAdd(sum, values[threadIdx.x]);
}

at::Tensor positive_sum(at::Tensor values) {
  AT_CHECK(values.dim() == 1, "a vector, not ", values.dim(), " dimensions");
  CHECK_GE(values.numel(), 32) << "too few";
  THArgCheck(values.is_cuda(), 1, "not on the GPU");

  at::Tensor sum = at::zeros_like(values) + torch::zeros_like(values);
  AT_DISPATCH_FLOATING_TYPES(values.type(), "positive_sum", [&] {
    add_positive<<<THCCeilDiv(64, 32), 32, 0, THCState_getCurrentStream(state)>>>(
        values.data<scalar_t>(), sum.data<scalar_t>());
  });
  THCudaCheck(cudaGetLastError());
  return sum;
}

void square(float* matrix, int64_t n) {
  auto* result = reinterpret_cast<float*>(THCThrustAllocator(state).allocate(n * n * 4));
  THCudaBlas_Sgemm(state, 'n', 'n', n, n, n, 1, matrix, n, matrix, n, 0, result, n);
  THFloatBlas_gemm('n', 'n', n, n, n, 1, matrix, n, matrix, n, 0, result, n);
}
