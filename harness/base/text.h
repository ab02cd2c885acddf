/* Growing strings, and allocation that ends the program when it fails. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#define LENGTH(array) (sizeof(array) / sizeof *(array))

#define EXIT_SETUP 2

/* Prints "mpikinds: MESSAGE" and exits with EXIT_SETUP. */
_Noreturn void die(const char *format, ...) PRINTF_LIKE(1);

void *must_allocate(size_t size); /* zeroed */
/* Makes room for one more element in an array that only ever grows by one. */
void *grown(void *array, size_t count, size_t element_size);
char *formatted(const char *format, ...) PRINTF_LIKE(1);

/* The zero value is the empty text. */
struct text {
    char *chars;
    size_t length, capacity;
};

void text_add(struct text *text, const char *string);
void text_add_bytes(struct text *text, const char *bytes, size_t size);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2);
/* Adds a word so that a POSIX shell reads it back unchanged. */
void text_add_shell_word(struct text *text, const char *word);
const char *text_string(const struct text *text);
void text_truncate(struct text *text, size_t length);
/* Hands the string to the caller and leaves the text empty. */
char *text_take(struct text *text);
void text_free(struct text *text);

char *replaced(const char *string, const char *from, const char *to);
uint64_t hash_bytes(const void *bytes, size_t size);
