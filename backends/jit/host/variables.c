#include "backends/jit/host/variables.h"

#include <string.h>

#include "backends/jit/token.h"

#ifdef __APPLE__
#include <mach-o/loader.h>

static bool SegmentHasVariables(const struct segment_command_64 *segment) {
  const struct section_64 *sections = (const struct section_64 *)(segment + 1);

  for (uint32_t i = 0; i < segment->nsects; i++) {
    char name[sizeof sections->sectname + 1] = "";

    memcpy(name, sections[i].sectname, sizeof sections->sectname);
    if (sections[i].size && TokenHasPrefix(WordOf(name), "__data __bss __common __thread_vars")) return true;
  }
  return false;
}

bool HasVariables(const char *image, size_t size) {
  const struct mach_header_64 *file = (const struct mach_header_64 *)image;
  const char                  *next = image + sizeof *file;

  if (size < sizeof *file || file->magic != MH_MAGIC_64 || sizeof *file + file->sizeofcmds > size) return false;
  for (uint32_t i = 0; i < file->ncmds; i++) {
    const struct load_command *command = (const struct load_command *)next;

    if (command->cmd == LC_SEGMENT_64 && SegmentHasVariables((const struct segment_command_64 *)command)) return true;
    next += command->cmdsize;
  }
  return false;
}
#else
#include <link.h>

typedef ElfW(Ehdr) FileHeader;
typedef ElfW(Shdr) Section;

// Constants that hold addresses are writable only while the library is loaded.
static bool HoldsVariables(const char *name) {
  return TokenHasPrefix(WordOf(name), ".data .bss .tdata .tbss .sdata .sbss .ldata .lbss") &&
         !TokenHasPrefix(WordOf(name), ".data.rel.ro");
}

// What is no library at all is left for the loader to refuse.
bool HasVariables(const char *image, size_t size) {
  const FileHeader *file = (const FileHeader *)image;

  if (size < sizeof *file || memcmp(file->e_ident, ELFMAG, SELFMAG) || file->e_shentsize != sizeof(Section) ||
      file->e_shoff + file->e_shnum * sizeof(Section) > size || file->e_shstrndx >= file->e_shnum) {
    return false;
  }
  const Section *sections = (const Section *)(image + file->e_shoff);
  const char    *names    = image + sections[file->e_shstrndx].sh_offset;

  for (int i = 0; i < file->e_shnum; i++) {
    if (sections[i].sh_size && HoldsVariables(names + sections[i].sh_name)) return true;
  }
  return false;
}
#endif
