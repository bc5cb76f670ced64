// with_cuda_device [--run-anyway] PROGRAM [ARGUMENT]...
//
// Runs a test program, and where there is no GPU exits with the status that ctest shows as skipped. With --run-anyway
// the program still runs there, so that a failure of its host cases is seen.
#include <cuda_runtime_api.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

constexpr int skipped = 77;

int run(char** command) {
  const pid_t child = fork();
  if (child == 0) {
    execvp(command[0], command);
    std::perror(command[0]);
    _exit(EXIT_FAILURE);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child) return EXIT_FAILURE;
  if (WIFEXITED(status)) return WEXITSTATUS(status);
  std::printf("%s was ended by signal %d\n", command[0], WTERMSIG(status));
  return EXIT_FAILURE;
}

}  // namespace

int main(int argc, char** argv) {
  const bool run_anyway = argc > 1 && std::string_view(argv[1]) == "--run-anyway";
  char** const command = argv + (run_anyway ? 2 : 1);
  if (*command == nullptr) return EXIT_FAILURE;

  int devices = 0;
  const cudaError_t error = cudaGetDeviceCount(&devices);
  if (error == cudaSuccess && devices > 0) return run(command);

  if (const int status = run_anyway ? run(command) : EXIT_SUCCESS; status != EXIT_SUCCESS) return status;
  std::printf("Skipped, because there is no GPU: %s\n", cudaGetErrorString(error));
  return skipped;
}
