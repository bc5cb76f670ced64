#include <heddle/policy/interval.hpp>

#include <string>

#include <heddle/base/error.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail {

void Interval::refuse(const Call& call, int dimension, int bits, bool is_signed) const {
  const std::string where =
      dimension < 0 ? ": the range" : ": dimension " + std::to_string(dimension) + " of the range";
  if (end < begin) fail({call.name, " ", label_of(call), where.c_str(), " begins at ", begin, ", after its end ", end});
  if (bits == 64 && (end.fits<std::int64_t>() || (!is_signed && !begin.negative()))) {
    fail({call.name, " ", label_of(call), where.c_str(), ", from ", begin, " to ", end,
          ", has over 2^62 indices; a bound may have wrapped around"});
  }
  fail({call.name, " ", label_of(call), where.c_str(), ", from ", begin, " to ", end, ", does not fit the index type, ",
        is_signed ? "a signed " : "an unsigned ", bits, "-bit integer; choose another with IndexType<T>"});
}

void Interval::refuse_int(const Call& call) const {
  fail({call.name, " ", label_of(call), ": the range from ", begin, " to ", end,
        " does not fit the functor's index type, int; let the functor take a 64-bit index"});
}

void refuse_chunk_size(const Call& call, int chunk) {
  fail({call.name, " ", label_of(call), ": the chunk size ", chunk, " is negative"});
}

}  // namespace heddle::detail
