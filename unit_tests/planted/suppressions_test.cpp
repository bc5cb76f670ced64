// The file that names the kernels whose races are intended.
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <string>

#include "planted/planted.hpp"

namespace heddle::test::suppressions_test {
namespace {

using testing::AllOf;
using testing::ExitedWithCode;
using testing::HasSubstr;
using testing::Not;

/// The suppressions of the children of death tests. A child runs its test from the top, and so writes its own.
class File {
 public:
  explicit File(const std::string& text) { std::ofstream(path_, std::ios::binary) << text; }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { std::remove(path_.c_str()); }

 private:
  static std::string path() {
    const char* const inherited = std::getenv("HEDDLE_CHECK_SUPPRESSIONS");
    return inherited != nullptr ? inherited : testing::TempDir() + "meant " + std::to_string(getpid()) + ".supp";
  }
  std::string path_ = path();
  Variable variable_{"HEDDLE_CHECK_SUPPRESSIONS", path_.c_str()};
};

constexpr int line_of_race = __LINE__ + 2;
struct Relax {
  void operator()(int i) const { a(0) = a(0) + i + 1; }
  Doubles a;
};

[[noreturn]] void race(const char* label, int extent = 1) {
  parallel_for(label, 2, Relax{Doubles("a", extent)});
  fence();
  std::exit(0);
}

class SuppressedDeathTest : public testing::TestWithParam<std::string> {};

TEST_P(SuppressedDeathTest, TheRaceIsNotReported) {
  const File file(GetParam());
  EXPECT_EXIT(race("sweep #2 [é]"), ExitedWithCode(0), "^$");
}

INSTANTIATE_TEST_SUITE_P(AsPeopleWriteThem, SuppressedDeathTest,
                         testing::Values("race:*\n", "race: sweep*", "race: \"sweep #2 [é]\"  # chaotic\n",
                                         "\xEF\xBB\xBF# Ours\r\n\r\n\tRace :\t*::Relax \r\n",
                                         "race: suppressions_test.cpp:" + std::to_string(line_of_race) + " # meant\n"));

class NotSuppressedDeathTest : public testing::TestWithParam<std::string> {};

TEST_P(NotSuppressedDeathTest, TheRaceIsReported) {
  const File file(GetParam());
  EXPECT_EXIT(race("sweep"), ExitedWithCode(reported), "data race");
}

INSTANTIATE_TEST_SUITE_P(Near, NotSuppressedDeathTest,
                         testing::Values("", "# race: sweep\n", "race: swee\n", "race: swee?\n", "fence: sweep\n",
                                         "race: *.cpp*\n", "race: test.cpp:" + std::to_string(line_of_race)));

TEST(SuppressionDeathTest, OtherBugsOfTheKernelAreStillReported) {
  const File file("race: sweep\n");
  EXPECT_EXIT(race("sweep", 0), ExitedWithCode(reported), "index out of range");
}

TEST(SuppressionDeathTest, TheSummaryNamesThoseThatWereNotUsed) {
  const File file("race: first\nrace: renamed\n");
  const Variable flag("HEDDLE_CHECK_KEEP_GOING", "1");
  EXPECT_EXIT((parallel_for("first", 2, Relax{Doubles("a", 1)}), race("second")), ExitedWithCode(reported),
              AllOf(HasSubstr("\"second\""), Not(HasSubstr("\"first\"")), HasSubstr(".supp:2 suppressed nothing"),
                    Not(HasSubstr(".supp:1"))));
}

TEST(SuppressionDeathTest, SoDoesTheReportThatEndsARun) {
  const File file("race: parallel_for sweep\n");
  EXPECT_EXIT(race("sweep"), ExitedWithCode(reported), HasSubstr(".supp:1 suppressed nothing up to here"));
}

struct Mistake {
  std::string text, message;
};
class MistakenDeathTest : public testing::TestWithParam<Mistake> {};

TEST_P(MistakenDeathTest, TheErrorGivesTheLine) {
  const File file(GetParam().text);
  EXPECT_DEATH(race("sweep"), HasSubstr(GetParam().message));
}

INSTANTIATE_TEST_SUITE_P(EachKind, MistakenDeathTest,
                         testing::Values(Mistake{"race: a\n\nrase: b\n", ".supp:3: a suppression starts with race:"},
                                         Mistake{"sweep\n", ".supp:1: a suppression starts with race:"},
                                         Mistake{"# Ours\nrace:\n", ".supp:2: race: needs a kernel's label"},
                                         Mistake{"race: # Which?\n", ".supp:1: race: needs a kernel's label"},
                                         Mistake{"race: \"sweep\n", ".supp:1: the quote does not end"},
                                         Mistake{"race: a\rrace: b\r", ".supp:1: lines must end with LF"},
                                         Mistake{std::string("\xFF\xFEr\0a\0", 6), ".supp:1: this is not UTF-8"}),
                         [](const auto& test) { return std::to_string(test.index); });

TEST(SuppressionDeathTest, AFileThatCannotBeReadIsAnError) {
  for (const char* const path : {"/no/such.supp", "/"}) {
    const Variable file("HEDDLE_CHECK_SUPPRESSIONS", path);
    EXPECT_DEATH(race("sweep"), "cannot read its suppressions from \"/");
  }
}

}  // namespace
}  // namespace heddle::test::suppressions_test
