// error: deep_copy cannot convert
#include <heddle/core.hpp>

void misuse(const heddle::View<double*>& to, const heddle::View<heddle::complex<double>*>& from) {
  heddle::deep_copy(to, from);
}
