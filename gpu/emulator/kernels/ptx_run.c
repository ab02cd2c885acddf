#include "ptx_program.h"

#include <stdlib.h>
#include <string.h>

struct machine {
    const struct ptx_program *program;
    struct kernel_memory *memory;
    uint64_t *slots;
    struct kernel_window spaces[LOCAL_SPACE + 1]; /* but the global one */
};

static inline uint64_t extended(uint64_t value, struct type type)
{
    int unused = 64 - type.bits;
    return type.is_signed ? (uint64_t)((int64_t)(value << unused) >> unused)
                          : value << unused >> unused;
}

static inline int relation_of(uint64_t a, uint64_t b, struct type type)
{
    a = extended(a, type);
    b = extended(b, type);
    return a == b ? EQUAL : (type.is_signed ? (int64_t)a < (int64_t)b : a < b) ? LESS : GREATER;
}

/* PTX leaves a division by zero open, and it does not trap. */
static uint64_t quotient(uint64_t a, uint64_t b, struct type type)
{
    a = extended(a, type);
    b = extended(b, type);
    if (b == 0 || !type.is_signed)
        return b ? a / b : UINT64_MAX;
    return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

/* A shift by the width or more leaves only zeros, or copies of the sign. */
static uint64_t shifted_right(uint64_t value, uint32_t by, struct type type)
{
    value = extended(value, type);
    if (type.is_signed)
        return (uint64_t)((int64_t)value >> (by < 63 ? by : 63));
    return by < 64 ? value >> by : 0;
}

union real {
    uint64_t bits;
    float f32;
    double f64;
};

static inline double real_of(uint64_t bits, struct type type)
{
    return type.bits == 32 ? (union real){bits}.f32 : (union real){bits}.f64;
}

/* A double has enough digits that rounding these results twice gives the right float. */
static inline uint64_t bits_of(double value, struct type type)
{
    union real real = {0};
    if (type.bits == 32)
        real.f32 = (float)value;
    else
        real.f64 = value;
    return real.bits;
}

static int relation_of_reals(double a, double b)
{
    return a == b ? EQUAL : a < b ? LESS : a > b ? GREATER : UNORDERED;
}

static inline uint64_t computed(const struct instruction *in, uint64_t a, uint64_t b, uint64_t c)
{
    struct type type = in->type;
    switch (in->opcode) {
    case OP_CVT: return extended(extended(a, type), in->result_type);
    case OP_SELP: return c & 1 ? a : b;
    case OP_SETP: return (relation_of(a, b, type) & in->comparison) != 0;
    case OP_ADD: return a + b;
    case OP_SUB: return a - b;
    case OP_MUL: return a * b;
    case OP_MAD: return a * b + c;
    case OP_MAD_WIDE: return extended(a, type) * extended(b, type) + c;
    case OP_DIV: return quotient(a, b, type);
    case OP_REM: return a - quotient(a, b, type) * b;
    case OP_MIN: return relation_of(a, b, type) == LESS ? a : b;
    case OP_MAX: return relation_of(a, b, type) == LESS ? b : a;
    case OP_NEG: return -a;
    case OP_AND: return a & b;
    case OP_OR: return a | b;
    case OP_XOR: return a ^ b;
    case OP_NOT: return ~a;
    case OP_SHL: return (uint32_t)b < 64 ? a << (uint32_t)b : 0;
    case OP_SHR: return shifted_right(a, (uint32_t)b, type);
    case OP_ADD_REAL: return bits_of(real_of(a, type) + real_of(b, type), type);
    case OP_SUB_REAL: return bits_of(real_of(a, type) - real_of(b, type), type);
    case OP_MUL_REAL: return bits_of(real_of(a, type) * real_of(b, type), type);
    case OP_SETP_REAL:
        return (relation_of_reals(real_of(a, type), real_of(b, type)) & in->comparison) != 0;
    default: return a;
    }
}

/* With a size that the compiler knows, a copy is one move. */
static inline void copy_bits(void *to, const void *from, unsigned bits)
{
    switch (bits) {
    case 8: memcpy(to, from, 1); break;
    case 16: memcpy(to, from, 2); break;
    case 32: memcpy(to, from, 4); break;
    default: memcpy(to, from, 8);
    }
}

static inline bool load_or_store(struct machine *machine, const struct instruction *in)
{
    uint64_t address = machine->slots[in->a] + (uint64_t)(int64_t)in->offset;
    const struct kernel_window *space = &machine->spaces[in->space];
    char *bytes = in->space == GLOBAL_SPACE ? kernel_reach(machine->memory, address, in->alignment)
                  : window_holds(space, address, in->alignment)
                      ? space->bytes + address
                      : kernel_fault(machine->memory, address, in->alignment);
    if (!bytes)
        return false;
    uint64_t value = 0;
    if (in->opcode == OP_ST) {
        copy_bits(bytes, &machine->slots[in->result], in->type.bits);
    } else {
        copy_bits(&value, bytes, in->type.bits);
        machine->slots[in->result] = extended(value, in->type);
    }
    return true;
}

/* Returns whether the thread came to its end. */
static bool run_thread(struct machine *machine, uint64_t branches_left)
{
    const struct instruction *code = machine->program->code;
    uint64_t *slots = machine->slots;
    for (const struct instruction *next = code;;) {
        const struct instruction *in = next++;
        if ((slots[in->guard] & 1) == in->skipped_at)
            continue;
        if (in->opcode < OP_LD) {
            slots[in->result] = computed(in, slots[in->a], slots[in->b], slots[in->c]);
        } else if (in->opcode <= OP_ST) {
            if (!load_or_store(machine, in))
                return false;
        } else if (in->opcode == OP_BRA && branches_left-- > 0) {
            next = code + in->offset;
        } else {
            return in->opcode == OP_RET;
        }
    }
}

/* Counts an index of three dimensions up. False once it has come round to zero. */
static inline bool count_up(uint64_t *index, const unsigned *sizes)
{
    for (int i = 0; i < 3; i++) {
        if (++index[i] < sizes[i])
            return true;
        index[i] = 0;
    }
    return false;
}

bool ptx_run(const struct ptx_program *program, struct emu_grid grid, const char *parameters,
             struct kernel_memory *memory, uint64_t max_branches)
{
    char local[PTX_MAX_LOCAL_BYTES];
    memset(local, 0, program->local_bytes);
    size_t size = program->slot_count * sizeof(uint64_t);
    uint64_t *slots = memcpy(emu_new(size), program->slots, size);
    struct machine machine = {
        program,
        memory,
        slots,
        {[PARAMETER_SPACE] = {0, program->parameter_bytes, (char *)parameters},
         [LOCAL_SPACE] = {0, program->local_bytes, local}}};
    for (int i = 0; i < 3; i++) {
        slots[SLOT_NTID + i] = grid.threads[i];
        slots[SLOT_NCTAID + i] = grid.blocks[i];
    }
    bool ended;
    do
        ended = run_thread(&machine, max_branches);
    while (ended &&
           (count_up(slots + SLOT_TID, grid.threads) || count_up(slots + SLOT_CTAID, grid.blocks)));
    free(slots);
    return ended || memory->fault;
}

size_t ptx_read_arguments(const struct ptx_program *program, void *const *arguments,
                          char *parameters)
{
    for (size_t i = 0; i < program->parameter_count; i++)
        memcpy(parameters + program->parameters[i].offset, arguments[i],
               program->parameters[i].size);
    return program->parameter_bytes;
}
