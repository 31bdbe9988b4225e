// As little of torch, cuBLAS and the C++ library as nvccw's ports need.
#pragma once

#include <cuda_runtime.h>
#include <stdio.h>

#define va_start(values, last) (values = 0)
#define va_end(values)
typedef long long int64_t;
int vsnprintf(char*, size_t, const char*, va_list);

namespace std {
struct string { string(const char*); const char* c_str() const; };
struct runtime_error { runtime_error(string); };
template <class T> void swap(T&, T&);
template <class T> T max(T, T);
}

namespace c10 {
template <class... T> std::string str(T...);
template <class T> struct CppTypeToScalarType;
template <class T> struct optional {
  optional();
  optional(T);
  explicit operator bool() const;
  T value_or(T) const;
};
namespace cuda { namespace CUDACachingAllocator { void* raw_alloc(size_t); } }
}

enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
int cublasSgemm(...);
int cublasSgemmEx(...);

namespace at {
enum Device { kCUDA };
enum Layout { kStrided };
enum class MemoryFormat { Contiguous };
struct Half { operator float() const; };
struct Scalar {};
struct Tensor { Layout layout() const; void addmm_(...); };
struct TensorOptions {
  c10::optional<Layout> layout_opt() const;
  bool has_memory_format() const;
};
struct Context { void lazyInitDevice(Device); };
Context& globalContext();
struct Pair { int64_t a, b; };
Tensor from_blob(void*, Pair, Pair, TensorOptions);
namespace cuda { void* getCurrentCUDABlasHandle(); }
}
