// Checks a launch, a copy, a fill or a host function, and makes it into work for a stream or a graph.
#pragma once

#include "runtime/runtime.hpp"

namespace heddle::interpreter {

inline Word address_of(const void* pointer) { return reinterpret_cast<Word>(pointer); }

/// Bytes in a row, rows and slices.
struct Shape {
  Word width, height = 1, depth = 1;

  bool is_empty() const { return width == 0 || height == 0 || depth == 0; }
};

/// Where the rows of a shape lie.
struct Rows {
  Word start, pitch = 0, slice_pitch = 0;

  Word span(const Shape& shape) const {
    return (shape.depth - 1) * slice_pitch + (shape.height - 1) * pitch + shape.width;
  }
};

struct Copy {
  Rows to, from;
  Shape shape;
};

/// Null if the rows are in ordinary host memory. It fails if they leave an allocation, or are in none on a device.
const Allocation* allocation_of(const Rows& rows, const Shape& shape);
Copy copy_of(const cudaMemcpy3DParms& parameters);

/// On the current device. A fault of the kernel shows when something waits for it, and in every call after that.
Work kernel_work(Runtime& runtime, const void* host_address, dim3 grid, dim3 block, Word shared_bytes,
                 void** arguments);
Work kernel_work(Runtime& runtime, const cudaKernelNodeParams* node);
Work copy_work(const Copy& copy);
/// Repeats the low `element_bytes` of the value.
Work fill_work(int device, const Rows& to, const Shape& shape, unsigned value, Word element_bytes);
Work host_work(cudaHostFn_t function, void* data);

}  // namespace heddle::interpreter
