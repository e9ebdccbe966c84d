#include "backends/jit/host/variables.h"

#include <link.h>
#include <string.h>

#include "backends/jit/token.h"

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
