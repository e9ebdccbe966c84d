#include "backends/registry.h"

#include "backends/cpu/backend.h"
#include "backends/device/backend.h"
#include "backends/ref/ref.h"
#include "core/memory.h"

#define HOST(table) .backend = &(table), .is_deterministic = true

// CMake defines SUMAC_HAS_<VENDOR> when it finds the vendor's headers.
#ifdef SUMAC_HAS_CUDA
#define CUDA .backend = &device_backend, .driver = &cuda_driver
#else
#define CUDA .backend = NULL
#endif
#ifdef SUMAC_HAS_HIP
#define HIP .backend = &device_backend, .driver = &hip_driver
#else
#define HIP .backend = NULL
#endif
#ifdef SUMAC_HAS_OPENCL
#define OPENCL .backend = &device_backend, .driver = &opencl_driver
#else
#define OPENCL .backend = NULL
#endif

// Clients compare the matched name with the one that they expect, so each of libCEED's names is kept.
const Resource resources[] = {
    {"/cpu/self/opt/blocked", 10, HOST(cpu_backend)},
    {"/cpu/self/opt/serial", 15, HOST(cpu_backend), .is_serial = true},
    {"/cpu/self/xsmm/blocked", 20, HOST(cpu_backend)},
    {"/cpu/self/xsmm/serial", 25, HOST(cpu_backend), .is_serial = true},
    {"/cpu/self/avx/blocked", 30, HOST(cpu_backend)},
    {"/cpu/self/avx/serial", 35, HOST(cpu_backend), .is_serial = true},
    {"/cpu/self/gen/blocked", 40, HOST(cpu_backend), .compiles_qfunctions = true},
    {"/cpu/self/gen/serial", 45, HOST(cpu_backend), .is_serial = true, .compiles_qfunctions = true},
    {"/cpu/self/sve/blocked", 46, HOST(cpu_backend)},
    {"/cpu/self/sve/serial", 47, HOST(cpu_backend), .is_serial = true},
    {"/cpu/self/sme/blocked", 48, HOST(cpu_backend)},
    {"/cpu/self/sme/serial", 49, HOST(cpu_backend), .is_serial = true},
    {"/cpu/self/ref/serial", 50, HOST(ref_backend), .is_serial = true},
    {"/cpu/self/ref/blocked", 55, HOST(ref_backend)},
    {"/cpu/self/memcheck/serial", 100, HOST(ref_backend), .is_serial = true, .checks_memory = true},
    {"/cpu/self/memcheck/blocked", 110, HOST(ref_backend), .checks_memory = true},
    {"/gpu/cuda/gen", 20, CUDA},
    {"/gpu/cuda/shared", 25, CUDA, .is_deterministic = true},
    {"/gpu/cuda/ref", 40, CUDA, .is_deterministic = true, .never_fuses = true},
    {"/gpu/cuda/magma", 120, CUDA},
    {"/gpu/cuda/magma/det", 125, CUDA, .is_deterministic = true},
    {"/gpu/cuda/cublas", 130, CUDA},
    {"/gpu/cuda/cublas/det", 135, CUDA, .is_deterministic = true},
    {"/gpu/hip/gen", 21, HIP},
    {"/gpu/hip/shared", 26, HIP, .is_deterministic = true},
    {"/gpu/hip/ref", 41, HIP, .is_deterministic = true, .never_fuses = true},
    {"/gpu/hip/magma", 121, HIP},
    {"/gpu/hip/magma/det", 126, HIP, .is_deterministic = true},
    {"/gpu/hip/hipblas", 131, HIP},
    {"/gpu/hip/hipblas/det", 136, HIP, .is_deterministic = true},
    {"/gpu/opencl/gen", 22, OPENCL},
    {"/gpu/opencl/shared", 27, OPENCL, .is_deterministic = true},
    {"/gpu/opencl/ref", 42, OPENCL, .is_deterministic = true, .never_fuses = true},
};
const int num_resources = COUNT_OF(resources);
