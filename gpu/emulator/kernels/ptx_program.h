/* A kernel as ptx_parse.c writes it and ptx_run.c runs it. */
#pragma once

#include "ptx.h"

#define PTX_MAX_PARAMETERS 128
#define PTX_MAX_LOCAL_BYTES 4096

/*
 * Each operand is a slot of 64 bits: a special register, a register or a constant. A slot may hold
 * anything above the bits of its type, so an instruction for which that matters extends it first.
 */
enum { SLOT_TID = 0, SLOT_NTID = 3, SLOT_CTAID = 6, SLOT_NCTAID = 9, SLOT_ZERO = 12, FIXED_SLOTS };

/* clang-format off */
enum opcode {
    OP_MOV, OP_CVT, OP_SELP, OP_SETP,
    OP_ADD, OP_SUB, OP_MUL, OP_MAD, OP_MAD_WIDE, OP_DIV, OP_REM, OP_MIN, OP_MAX, OP_NEG,
    OP_AND, OP_OR, OP_XOR, OP_NOT, OP_SHL, OP_SHR,
    OP_ADD_REAL, OP_SUB_REAL, OP_MUL_REAL, OP_SETP_REAL,
    OP_LD, OP_ST, OP_BRA, OP_RET,
};
/* clang-format on */

enum space { GLOBAL_SPACE, PARAMETER_SPACE, LOCAL_SPACE };
/* A comparison is the set of the relations for which it holds. */
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

struct type {
    uint8_t bits;
    bool is_signed;
};

struct instruction {
    uint8_t opcode;
    struct type type;        /* of its sources */
    struct type result_type; /* for a conversion */
    uint8_t space, comparison;
    uint8_t alignment; /* of an access, which for the first of a vector is the vector's */
    /* It is skipped if the guard's lowest bit is `skipped_at`. */
    uint16_t guard;
    uint8_t skipped_at;
    /* A store writes the slot `result` to memory. An address is `a` plus `offset`. */
    uint16_t result, a, b, c;
    int32_t offset; /* or the index of a branch's target */
};

struct ptx_program {
    struct instruction *code; /* it ends in a return */
    size_t length;
    uint64_t *slots; /* as a thread starts */
    size_t slot_count;
    struct {
        uint16_t offset, size;
    } parameters[PTX_MAX_PARAMETERS];
    size_t parameter_count, parameter_bytes, local_bytes;
};
