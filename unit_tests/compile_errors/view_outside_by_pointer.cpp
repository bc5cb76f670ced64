// error: this needs a View with a built-in layout and accessor
#include <heddle/algorithms/standard.hpp>
#include <heddle/interop/mdspan.hpp>

void misuse(const heddle::View<int*, heddle::default_accessor<int>>& view) { heddle::Experimental::begin(view); }
