#include "pattern.h"

#include <string.h>

void pattern_fill(void *bytes, size_t size, uint64_t key)
{
    size_t words = size / sizeof(uint32_t);
    for (uint32_t i = 0; i < words; i++) {
        uint32_t word = pattern_word(key, i);
        memcpy((char *)bytes + (size_t)i * sizeof word, &word, sizeof word);
    }
    uint32_t last = pattern_word(key, (uint32_t)words);
    memcpy((char *)bytes + words * sizeof last, &last, size % sizeof last);
}
