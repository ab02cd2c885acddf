/* Seeded test data that any rank can compute for any position, so no oracle needs MPI. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* A new key from a key and a number, such as a rank or a round. */
static inline uint64_t pattern_key(uint64_t key, uint64_t number)
{
    key = (key ^ (key >> 31)) * 0xbf58476d1ce4e5b9U + number;
    key = (key ^ (key >> 27)) * 0x94d049bb133111ebU;
    return key ^ (key >> 31);
}

/* No two of 2^32 neighbouring positions have the same word, so misplaced data shows. */
static inline uint32_t pattern_word(uint64_t key, uint32_t position)
{
    uint32_t word = (uint32_t)key + position * ((uint32_t)(key >> 32) | 0x40000001U);
    return word ^ (word >> 15);
}

void pattern_fill(void *bytes, size_t size, uint64_t key);
