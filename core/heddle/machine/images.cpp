#include <heddle/machine/images.hpp>

#ifdef __linux__
#include <link.h>
#include <unistd.h>
#endif

#include <array>

namespace heddle::detail {

std::vector<ImageSegment> constant_segments() {
  std::vector<ImageSegment> found;
#ifdef __linux__
  dl_iterate_phdr(
      [](dl_phdr_info* image, std::size_t, void* list) {
        std::array<char, 4096> own{};
        const bool is_program = *image->dlpi_name == 0 && readlink("/proc/self/exe", own.data(), own.size() - 1) > 0;
        for (const auto* part = image->dlpi_phdr; part != image->dlpi_phdr + image->dlpi_phnum; ++part) {
          if (part->p_type != PT_GNU_RELRO && (part->p_type != PT_LOAD || (part->p_flags & PF_W) != 0)) continue;
          static_cast<std::vector<ImageSegment>*>(list)->push_back({image->dlpi_addr + part->p_vaddr, part->p_memsz,
                                                                    (part->p_flags & PF_X) != 0, image->dlpi_addr,
                                                                    is_program ? own.data() : image->dlpi_name});
        }
        return 0;
      },
      &found);
#endif
  return found;
}

}  // namespace heddle::detail
