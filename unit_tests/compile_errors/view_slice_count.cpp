// error: subview takes an index, a pair or ALL for each dimension
#include <heddle/core.hpp>

void misuse(const heddle::View<int**>& view) { heddle::subview(view, heddle::ALL); }
