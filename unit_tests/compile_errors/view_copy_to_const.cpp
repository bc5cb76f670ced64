// error: deep_copy cannot write to a View of const elements
#include <heddle/core.hpp>

void misuse(const heddle::View<const int*>& to, const heddle::View<int*>& from) { heddle::deep_copy(to, from); }
