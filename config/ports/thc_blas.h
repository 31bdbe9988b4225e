// THC's BLAS was cuBLAS on torch's handle and stream.
#pragma once

#include <cublas_v2.h>

// The old functions were inside torch's own library, so no project's link names cuBLAS. Only a call
// asks for its import library, which NVIDIA's wheels lack.
#ifdef _MSC_VER
#define NVCCW_PORT_LINK_BLAS __pragma(comment(lib, "cublas.lib"))
#else
#define NVCCW_PORT_LINK_BLAS
#endif

namespace nvccw_port {

inline int blas_size(int64_t size) {
  THAssertMsg(size <= INT_MAX, "cuBLAS supports sizes up to %d", INT_MAX);
  return static_cast<int>(size);
}

inline cublasOperation_t blas_operation(char letter) {
  if (letter == 'n' || letter == 'N') return CUBLAS_OP_N;
  if (letter == 't' || letter == 'T') return CUBLAS_OP_T;
  if (letter == 'c' || letter == 'C') return CUBLAS_OP_C;
  THError("trans must be one of: t, n, c");
}

// A matrix of one column may come with any leading dimension, which cuBLAS would refuse.
inline int blas_lead(char operation, int64_t rows, int64_t columns, int64_t lead) {
  if (blas_operation(operation) != CUBLAS_OP_N) std::swap(rows, columns);
  return blas_size(columns <= 1 ? std::max<int64_t>(rows, 1) : lead);
}

// Each takes the function of cuBLAS for its type.
template <typename T>
struct GpuBlas {
  template <typename Function>
  static T dot(Function function, int64_t n, const T* x, int64_t step_x, const T* y,
               int64_t step_y) {
    if (n == 1) step_x = step_y = 1;

    T result;
    THCublasCheck(function(at::cuda::getCurrentCUDABlasHandle(), blas_size(n), x, blas_size(step_x),
                           y, blas_size(step_y), &result));
    return result;
  }

  template <typename Function>
  static void gemv(Function function, char op, int64_t m, int64_t n, T alpha, const T* a,
                   int64_t lda, const T* x, int64_t step_x, T beta, T* y, int64_t step_y) {
    THCublasCheck(function(at::cuda::getCurrentCUDABlasHandle(), blas_operation(op), blas_size(m),
                           blas_size(n), &alpha, a, blas_lead('n', m, n, lda), x, blas_size(step_x),
                           &beta, y, blas_size(step_y)));
  }

  template <typename Function>
  static void ger(Function function, int64_t m, int64_t n, T alpha, const T* x, int64_t step_x,
                  const T* y, int64_t step_y, T* a, int64_t lda) {
    THCublasCheck(function(at::cuda::getCurrentCUDABlasHandle(), blas_size(m), blas_size(n), &alpha,
                           x, blas_size(step_x), y, blas_size(step_y), a,
                           blas_lead('n', m, n, lda)));
  }

  template <typename Function>
  static void gemm(Function function, char op_a, char op_b, int64_t m, int64_t n, int64_t k,
                   T alpha, const T* a, int64_t lda, const T* b, int64_t ldb, T beta, T* c,
                   int64_t ldc) {
    THCublasCheck(function(at::cuda::getCurrentCUDABlasHandle(), blas_operation(op_a),
                           blas_operation(op_b), blas_size(m), blas_size(n), blas_size(k), &alpha,
                           a, blas_lead(op_a, m, k, lda), b, blas_lead(op_b, k, n, ldb), &beta, c,
                           blas_lead('n', m, n, ldc)));
  }

  template <typename Function>
  static void gemmBatched(Function function, char op_a, char op_b, int64_t m, int64_t n, int64_t k,
                          T alpha, const T* const* a, int64_t lda, const T* const* b, int64_t ldb,
                          T beta, T* const* c, int64_t ldc, int64_t count) {
    THCublasCheck(function(at::cuda::getCurrentCUDABlasHandle(), blas_operation(op_a),
                           blas_operation(op_b), blas_size(m), blas_size(n), blas_size(k), &alpha,
                           a, blas_lead(op_a, m, k, lda), b, blas_lead(op_b, k, n, ldb), &beta, c,
                           blas_lead('n', m, n, ldc), blas_size(count)));
  }

  template <typename Function>
  static void gemmStridedBatched(Function function, char op_a, char op_b, int64_t m, int64_t n,
                                 int64_t k, T alpha, const T* a, int64_t lda, int64_t step_a,
                                 const T* b, int64_t ldb, int64_t step_b, T beta, T* c, int64_t ldc,
                                 int64_t step_c, int64_t count) {
    THCublasCheck(function(at::cuda::getCurrentCUDABlasHandle(), blas_operation(op_a),
                           blas_operation(op_b), blas_size(m), blas_size(n), blas_size(k), &alpha,
                           a, blas_lead(op_a, m, k, lda), step_a, b, blas_lead(op_b, k, n, ldb),
                           step_b, &beta, c, blas_lead('n', m, n, ldc), step_c, blas_size(count)));
  }
};

// Half precision was summed in float, with factors that were halves themselves.
inline void half_gemm(char op_a, char op_b, int64_t m, int64_t n, int64_t k, THHalf half_alpha,
                      const THHalf* a, int64_t lda, const THHalf* b, int64_t ldb, THHalf half_beta,
                      THHalf* c, int64_t ldc) {
  const float alpha = half_alpha, beta = half_beta;
  THCublasCheck(cublasSgemmEx(
      at::cuda::getCurrentCUDABlasHandle(), blas_operation(op_a), blas_operation(op_b),
      blas_size(m), blas_size(n), blas_size(k), &alpha, a, CUDA_R_16F, blas_lead(op_a, m, k, lda),
      b, CUDA_R_16F, blas_lead(op_b, k, n, ldb), &beta, c, CUDA_R_16F, blas_lead('n', m, n, ldc)));
}

}  // namespace nvccw_port

// cl's traditional preprocessor hands __VA_ARGS__ on as one argument, so each macro names `state`.
#define NVCCW_PORT_BLAS(type, name, function, state, ...) \
  NVCCW_PORT_LINK_BLAS NVCCW_PORT_STATELESS(              \
      state, ::nvccw_port::GpuBlas<type>::name(function, __VA_ARGS__))

#define THCudaBlas_Sdot(state, ...) NVCCW_PORT_BLAS(float, dot, cublasSdot, state, __VA_ARGS__)
#define THCudaBlas_Ddot(state, ...) NVCCW_PORT_BLAS(double, dot, cublasDdot, state, __VA_ARGS__)
#define THCudaBlas_Sgemv(state, ...) NVCCW_PORT_BLAS(float, gemv, cublasSgemv, state, __VA_ARGS__)
#define THCudaBlas_Dgemv(state, ...) NVCCW_PORT_BLAS(double, gemv, cublasDgemv, state, __VA_ARGS__)
#define THCudaBlas_Sger(state, ...) NVCCW_PORT_BLAS(float, ger, cublasSger, state, __VA_ARGS__)
#define THCudaBlas_Dger(state, ...) NVCCW_PORT_BLAS(double, ger, cublasDger, state, __VA_ARGS__)
#define THCudaBlas_Sgemm(state, ...) NVCCW_PORT_BLAS(float, gemm, cublasSgemm, state, __VA_ARGS__)
#define THCudaBlas_Dgemm(state, ...) NVCCW_PORT_BLAS(double, gemm, cublasDgemm, state, __VA_ARGS__)
#define THCudaBlas_SgemmBatched(state, ...) \
  NVCCW_PORT_BLAS(float, gemmBatched, cublasSgemmBatched, state, __VA_ARGS__)
#define THCudaBlas_DgemmBatched(state, ...) \
  NVCCW_PORT_BLAS(double, gemmBatched, cublasDgemmBatched, state, __VA_ARGS__)
#define THCudaBlas_SgemmStridedBatched(state, ...) \
  NVCCW_PORT_BLAS(float, gemmStridedBatched, cublasSgemmStridedBatched, state, __VA_ARGS__)
#define THCudaBlas_DgemmStridedBatched(state, ...) \
  NVCCW_PORT_BLAS(double, gemmStridedBatched, cublasDgemmStridedBatched, state, __VA_ARGS__)
#define THCudaBlas_Hgemm(state, ...) \
  NVCCW_PORT_LINK_BLAS NVCCW_PORT_STATELESS(state, ::nvccw_port::half_gemm(__VA_ARGS__))
