#include <heddle/base/error.hpp>

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include <heddle/base/worker.hpp>

namespace heddle {
namespace detail {

constinit thread_local WorkerState this_worker __attribute__((tls_model("initial-exec"))) = {};

namespace {

std::atomic<bool> warnings_disabled{false};

std::string to_text(const Piece& piece) {
  switch (piece.kind) {
    case Piece::Kind::text:
      return {piece.text.data(), piece.text.size()};
    case Piece::Kind::label:
      return std::string(1, '"').append(piece.text.data(), piece.text.size()).append(1, '"');
    case Piece::Kind::number:
      return piece.number.negative() ? std::to_string(piece.number.as<std::int64_t>())
                                     : std::to_string(piece.number.as<std::uint64_t>());
    case Piece::Kind::shape:
      break;
  }
  std::string text = piece.shape.rank == 0 ? "rank 0" : "";
  for (std::size_t r = 0; r < piece.shape.rank; ++r) {
    text.append(r == 0 ? "" : " x ").append(std::to_string(piece.shape.extents[r]));
  }
  return text;
}

std::string compose(const char* prefix, Message message) {
  std::string text = prefix;
  for (const Piece& piece : message) text += to_text(piece);
  return text;
}

}  // namespace

void fail(Message message) {
  if (this_worker.in_kernel) fail_fatally(message);
  fail_by_throwing(message);
}

void fail_by_throwing(Message message) { throw std::runtime_error(compose("heddle: ", message)); }

void fail_fatally(Message message) noexcept { heddle::abort(compose("heddle: ", message).c_str()); }

void warn(Message message) {
  if (!warnings_disabled) std::fprintf(stderr, "%s\n", compose("heddle: warning: ", message).c_str());
}

void disable_warnings(bool disabled) { warnings_disabled = disabled; }

}  // namespace detail

void abort(const char* message) {
  std::fflush(stdout);
  std::fprintf(stderr, "%s\n", message != nullptr ? message : "");
  std::abort();
}

}  // namespace heddle
