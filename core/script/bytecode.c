// Compiled Lua, in the layout that Lua 5.4's ldump.c and lopcodes.h give it.
#include "script/run.h"

#include <string.h>

G_STATIC_ASSERT(LUA_VERSION_NUM == 504);

enum {
    // Signature, version, format, check bytes, three sizes, a test integer and number, and the upvalue count.
    HEADER_BYTES = 4 + 1 + 1 + 6 + 3 + sizeof(lua_Integer) + sizeof(lua_Number) + 1,
    OPCODE_MASK = 0x7f,
    OP_SETUPVAL = 10,
    OP_SETTABUP = 15, // then SETTABLE and SETI
    OP_SETFIELD = 18,
};

static int append(lua_State *L G_GNUC_UNUSED, const void *bytes, size_t size, void *bytecode) {
    g_byte_array_append(bytecode, bytes, (guint)size);
    return 0;
}

void ow_bytecode_dump(lua_State *L, GByteArray *bytecode) {
    lua_dump(L, append, bytecode, false);
}

// The start of a dump, which is enough for the code of all but a huge function.
typedef struct {
    guint8 bytes[8192];
    size_t size;
} Prefix;

static int fill(lua_State *L G_GNUC_UNUSED, const void *bytes, size_t size, void *data) {
    Prefix *prefix = data;
    if (size > sizeof prefix->bytes - prefix->size) return 1;
    memcpy(prefix->bytes + prefix->size, bytes, size);
    prefix->size += size;
    return 0;
}

// Seven bits to a byte, the highest first; the last byte has its top bit set.
static size_t read_size(const guint8 **at) {
    size_t size = 0;
    do size = size << 7 | (**at & 0x7f);
    while (!(*(*at)++ & 0x80));
    return size;
}

bool ow_bytecode_may_write(lua_State *L) {
    Prefix prefix;
    prefix.size = 0;
    lua_dump(L, fill, &prefix, true);
    const guint8 *at = prefix.bytes + HEADER_BYTES;
    for (int i = 0; i < 3; i++) read_size(&at); // the empty source name, and the first and last line
    at += 3;                                    // parameter count, vararg flag, stack size
    size_t count = read_size(&at);
    if (count > (size_t)(prefix.bytes + prefix.size - at) / sizeof(guint32)) return true;
    for (size_t i = 0; i < count; i++) {
        guint32 instruction;
        memcpy(&instruction, at + i * sizeof instruction, sizeof instruction);
        guint32 opcode = instruction & OPCODE_MASK;
        if (opcode == OP_SETUPVAL || (opcode >= OP_SETTABUP && opcode <= OP_SETFIELD)) return true;
    }
    return false;
}
