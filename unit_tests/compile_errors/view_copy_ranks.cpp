// error: deep_copy needs Views of the same rank
#include <heddle/core.hpp>

void misuse(const heddle::View<int**>& to, const heddle::View<int*>& from) { heddle::deep_copy(to, from); }
