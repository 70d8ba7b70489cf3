/* Gives the dynamic section's entries for such code tags that the loader does not know. Unlike an
 * option or a script, this works with every linker. */
#include "engine/compile/disarm.h"

#include "engine/host/constructors.h"

#include <elf.h>

static bool holds(const tc_text *library, uint64_t offset, uint64_t size_bytes)
{
    return offset % 8 == 0 && offset <= library->length && size_bytes <= library->length - offset;
}

static void retag(Elf64_Dyn *entries, size_t n_entries)
{
    for (Elf64_Dyn *it = entries; it < entries + n_entries; it++) {
        if (it->d_tag == DT_INIT_ARRAY)
            it->d_tag = TC_TAG_CONSTRUCTORS;
        else if (it->d_tag == DT_INIT || it->d_tag == DT_FINI || it->d_tag == DT_FINI_ARRAY ||
                 it->d_tag == DT_PREINIT_ARRAY)
            it->d_tag = TC_TAG_UNUSED;
    }
}

static bool defines_resolver(const Elf64_Sym *symbols, size_t n_symbols)
{
    for (const Elf64_Sym *it = symbols; it < symbols + n_symbols; it++)
        if (ELF64_ST_TYPE(it->st_info) == STT_GNU_IFUNC && it->st_shndx != SHN_UNDEF)
            return true;
    return false;
}

static bool fail_unsound(const char *source, tc_loc at, tc_error *err)
{
    return tc_fail(err, at,
                   "the linker made no whole 64-bit library of %s; check that the disk has room, "
                   "and that the compiler is one for this machine",
                   source);
}

bool tc_disarm(tc_text *library, const char *source, tc_loc at, tc_error *err)
{
    const Elf64_Ehdr *header = (const void *)library->bytes;
    if (!holds(library, 0, sizeof *header) || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_ident[EI_CLASS] != ELFCLASS64 ||
        !holds(library, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr)))
        return fail_unsound(source, at, err);
    const Elf64_Shdr *sections = (const void *)(library->bytes + header->e_shoff);
    bool is_disarmed = false;
    for (const Elf64_Shdr *it = sections; it < sections + header->e_shnum; it++) {
        if (it->sh_type != SHT_DYNAMIC && it->sh_type != SHT_SYMTAB && it->sh_type != SHT_DYNSYM)
            continue;
        if (!holds(library, it->sh_offset, it->sh_size))
            return fail_unsound(source, at, err);
        void *items = library->bytes + it->sh_offset;
        if (it->sh_type == SHT_DYNAMIC) {
            retag(items, it->sh_size / sizeof(Elf64_Dyn));
            is_disarmed = true;
        } else if (defines_resolver(items, it->sh_size / sizeof(Elf64_Sym))) {
            return tc_fail(err, at,
                           "%s has an 'ifunc' or 'target_clones' function, whose resolver would "
                           "run outside any case; the IPU has neither, so use a plain function",
                           source);
        }
    }
    return is_disarmed || fail_unsound(source, at, err);
}
