#include <heddle/tools/type_names.hpp>

#include <gtest/gtest.h>

#include <random>
#include <string>

namespace heddle::test::type_names_test {
namespace {

using detail::tools::shorten, detail::tools::unwrap_lambdas;

TEST(TypeNames, LoseWhatSaysLeastFirst) {
  const std::string name = "(anonymous namespace)::md::Force<md::Pair<heddle::OpenMP>, 2u, true>/md::Half<3>";
  EXPECT_EQ(shorten(name, 80), "md::Force<md::Pair<heddle::OpenMP>, 2u, true>/md::Half<3>");
  EXPECT_EQ(shorten(name, 50), "md::Force<Pair<OpenMP>, 2u, true>/md::Half<3>");
  EXPECT_EQ(shorten(name, 42), "md::Force<Pair<...>, 2u, true>/md::Half<3>");
  EXPECT_EQ(shorten(name, 37), "md::Force<Pair<...>, ...>/md::Half<3>");
  EXPECT_EQ(shorten(name, 15), "md::Fo...alf<3>");
  EXPECT_EQ(shorten("Grid::operator<<(Box<int> const&, double)::{lambda(int)#2}", 50),
            "Grid::operator<<(...)::{lambda(int)#2}");
}

TEST(TypeNames, NameALambdaInPlaceOfNvccsWrapper) {
  EXPECT_EQ(unwrap_lambdas("Loop<__nv_hdl_wrapper_t<false, true, false, __nv_dl_tag<void (*)(int, A<1, 2>), &(void "
                           "step<Cuda>(int, A<1, 2>)), 2u>, void (int), double>, 3>"),
            "Loop<step<Cuda>(int, A<1, 2>)::{lambda#2}, 3>");
  EXPECT_EQ(unwrap_lambdas("__nv_dl_wrapper_t<__nv_dl_tag<int (*)(), &main, 1u>, int>"), "main::{lambda#1}");
}

TEST(TypeNames, OfAnyTextFitTheirWidth) {
  const std::string parts[] = {"<",           ">", "(", ")", "::", ", ", "word", "operator", "__nv_dl_wrapper_t<",
                               "__nv_dl_tag<"};
  std::mt19937 random(4);
  for (int trial = 0; trial < 1000; ++trial) {
    std::string name;
    for (unsigned k = random() % 40; k > 0; --k) name += parts[random() % std::size(parts)];
    const std::size_t width = 3 + random() % 60;
    ASSERT_LE(shorten(unwrap_lambdas(name), width).size(), width) << name;
  }
}

}  // namespace
}  // namespace heddle::test::type_names_test
