// As little of a C library as NVIDIA's headers need.
#pragma once

#define _CRTIMP
#define _ACRTIMP
#define __CRTDECL __cdecl
#define NULL 0
#define INT_MAX 2147483647
#define UINT_MAX 4294967295U

#ifdef _WIN64
typedef unsigned long long size_t;
typedef long long ptrdiff_t;
#else
typedef unsigned size_t;
typedef int ptrdiff_t;
#endif
typedef long clock_t;
typedef char* va_list;
typedef struct _iobuf FILE;

extern "C" {
int atexit(void (*)());
void exit(int);
int printf(const char*, ...);
int fprintf(FILE*, const char*, ...);
extern FILE* stderr;
double _j0(double), _j1(double), _jn(int, double), _y0(double), _y1(double), _yn(int, double);
void* memcpy(void*, const void*, size_t);
int memcmp(const void*, const void*, size_t);
int strcmp(const char*, const char*);
void* malloc(size_t);
int fputs(const char*, FILE*);
void abort();
unsigned short _byteswap_ushort(unsigned short);
unsigned long _byteswap_ulong(unsigned long);
unsigned long long _byteswap_uint64(unsigned long long);
}

template <class T> bool isfinite(T) throw();
template <class T> bool isinf(T) throw();
template <class T> bool isnan(T) throw();

namespace std {
template <class T> T&& forward(T&);
template <bool, class T> using enable_if_t = T;
template <class> constexpr bool is_arithmetic_v = true;
template <class, class> using _Common_float_type_t = double;
}
