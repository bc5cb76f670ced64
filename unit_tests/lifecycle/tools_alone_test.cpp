// Tools that a program starts without the back ends.
#include <string>

#include <heddle/core.hpp>
#include <heddle/space/tools.hpp>

#include "lifecycle/child.hpp"

namespace heddle::test::tools_alone_test {
namespace {

std::string seen;

void listen() {
  Tools::Experimental::EventSet set{};
  set.init = [](int, std::uint64_t, std::uint32_t, Tools::KokkosPDeviceInfo*) { seen += "init "; };
  set.push_region = [](const char* label) { seen += label; };
  set.finalize = [] { seen += " finalize"; };
  Tools::Experimental::set_callbacks(set);
}

TEST(ToolsAlone, SeeRegionsWhileNoBackEndRuns) {
  expect_in_child([] {
    listen();
    detail::start_tools_alone(0, nullptr);
    { const Tools::ScopedRegion region("step"); }
    detail::stop_tools_alone();
    return seen == "init step finalize" && !is_initialized();
  });
}

TEST(ToolsAlone, AreNotStartedAgainByInitialize) {
  expect_in_child([] {
    listen();
    detail::start_tools_alone(0, nullptr);
    { const ScopeGuard guard; }
    detail::stop_tools_alone();
    return seen == "init  finalize";
  });
}

}  // namespace
}  // namespace heddle::test::tools_alone_test
