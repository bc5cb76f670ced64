#include <heddle/tools/trace_file.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <utility>

#include <heddle/base/error.hpp>

namespace heddle::detail::tools {
namespace {

/// A closed pipe and a limit on a file's size each raise a signal, which would end the program.
class SignalShield {
 public:
  SignalShield() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGPIPE);
    sigaddset(&signals_, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals_, &before_);
  }
  SignalShield(const SignalShield&) = delete;
  SignalShield& operator=(const SignalShield&) = delete;
  ~SignalShield() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

  /// Takes the signal that came with this error, if one did.
  int absorb(int error) {
    sigset_t pending;
    sigpending(&pending);
    int taken = 0;
    if ((error == EPIPE && sigismember(&pending, SIGPIPE) == 1) ||
        (error == EFBIG && sigismember(&pending, SIGXFSZ) == 1))
      sigwait(&signals_, &taken);
    return error;
  }

 private:
  sigset_t signals_{}, before_{};
};

}  // namespace

TraceFile::TraceFile(std::string path, std::string head, std::string tail)
    : path_(std::move(path)), head_(std::move(head)), tail_(std::move(tail)) {
  try {
    open();
  } catch (...) {
    close();
    throw;
  }
}

TraceFile::~TraceFile() { close(); }

void TraceFile::open() {
  const auto refuse = [&](const char* why) { fail({"the trace file ", Label(path_), " cannot be written: ", why}); };
  // Without O_NONBLOCK, a pipe that nobody reads would hang here.
  constexpr int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK;
  descriptor_ = ::open(path_.c_str(), flags | O_EXCL, 0666);
  const bool is_new = descriptor_ >= 0;
  if (!is_new && errno == EEXIST) descriptor_ = ::open(path_.c_str(), flags, 0666);
  if (descriptor_ < 0) refuse(errno == ENXIO ? "nothing reads from it" : std::strerror(errno));

  struct stat status = {};
  if (fstat(descriptor_, &status) != 0 || fcntl(descriptor_, F_SETFL, 0) != 0) refuse(std::strerror(errno));
  is_regular_ = S_ISREG(status.st_mode);
  if (is_regular_ && flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    refuse("another process is writing its trace there");
  is_removed_ = is_new;
  if (is_regular_ && status.st_size != 0) return;
  if (const int error = extend({})) refuse(std::strerror(error));
}

void TraceFile::close() {
  if (is_removed_) unlink(path_.c_str());
  if (descriptor_ >= 0) ::close(descriptor_);
}

int TraceFile::write(std::string_view text) {
  SignalShield shield;
  for (off_t place = size_; !text.empty();) {
    const ssize_t written = is_regular_ ? pwrite(descriptor_, text.data(), text.size(), place)
                                        : ::write(descriptor_, text.data(), text.size());
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) return shield.absorb(written < 0 ? errno : EIO);
    text.remove_prefix(static_cast<std::size_t>(written));
    place += written;
  }
  return 0;
}

int TraceFile::extend(std::string_view text) {
  const bool is_first = size_ == 0;
  std::string all = is_first ? head_ : "";
  all += text;
  const auto growth = static_cast<off_t>(all.size()), tail = static_cast<off_t>(tail_.size());
  if (is_regular_) all += tail_;

  const int error = write(all);
  if (error == 0) size_ += growth;
  if (!is_regular_ || (error == 0 && !is_first)) return error;
  // Cuts off an earlier run's trace, or a part of a failed write. The old tail's room is there already.
  const bool has_tail = error == 0 || (!is_first && write(tail_) == 0);
  return ftruncate(descriptor_, size_ + (has_tail ? tail : 0)) != 0 && error == 0 ? errno : error;
}

void TraceFile::report(int error) {
  has_failed_ = true;
  std::fprintf(stderr, "heddle: error: the trace file \"%s\" cannot be written: %s. The trace ends here.\n",
               path_.c_str(), std::strerror(error));
}

void TraceFile::append(std::string_view text) {
  if (has_failed_ || text.empty()) return;
  if (const int error = extend(text)) report(error);
}

void TraceFile::finish() {
  if (has_failed_) return;
  if (size_ == 0) warn({"there was nothing to trace, so ", Label(path_), " is left as it was"});
  int error = is_regular_ ? 0 : write(tail_);
  if (::close(std::exchange(descriptor_, -1)) != 0 && error == 0) error = errno;  // Where NFS reports a full disk.
  if (error != 0) report(error);
}

}  // namespace heddle::detail::tools
