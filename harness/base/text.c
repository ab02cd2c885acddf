#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("mpikinds: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_SETUP);
}

static void *checked(void *memory)
{
    if (!memory)
        die("out of memory");
    return memory;
}

void *must_allocate(size_t size)
{
    return checked(calloc(1, size ? size : 1));
}

void *grown(void *array, size_t count, size_t element_size)
{
    if (count & (count - 1))
        return array;
    return checked(realloc(array, (count ? 2 * count : 1) * element_size));
}

static char *formatted_list(const char *format, va_list arguments)
{
    char *string;
    return checked(vasprintf(&string, format, arguments) < 0 ? NULL : string);
}

char *formatted(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = formatted_list(format, arguments);
    va_end(arguments);
    return string;
}

void text_add_bytes(struct text *text, const char *bytes, size_t size)
{
    if (!text->chars || text->length + size >= text->capacity) {
        text->capacity = 2 * (text->length + size) + 16;
        text->chars = checked(realloc(text->chars, text->capacity));
    }
    memcpy(text->chars + text->length, bytes, size);
    text->length += size;
    text->chars[text->length] = '\0';
}

void text_add(struct text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_printf(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = formatted_list(format, arguments);
    va_end(arguments);
    text_add(text, string);
    free(string);
}

void text_add_shell_word(struct text *text, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=,.:/@";
    if (*word && word[strspn(word, plain)] == '\0') {
        text_add(text, word);
        return;
    }
    char *escaped = replaced(word, "'", "'\\''");
    text_printf(text, "'%s'", escaped);
    free(escaped);
}

const char *text_string(const struct text *text)
{
    return text->chars ? text->chars : "";
}

void text_truncate(struct text *text, size_t length)
{
    if (length < text->length) {
        text->length = length;
        text->chars[length] = '\0';
    }
}

char *text_take(struct text *text)
{
    text_add(text, "");
    char *string = text->chars;
    *text = (struct text){0};
    return string;
}

void text_free(struct text *text)
{
    free(text->chars);
    *text = (struct text){0};
}

char *replaced(const char *string, const char *from, const char *to)
{
    struct text result = {0};
    for (const char *found; (found = strstr(string, from)); string = found + strlen(from)) {
        text_add_bytes(&result, string, (size_t)(found - string));
        text_add(&result, to);
    }
    text_add(&result, string);
    return text_take(&result);
}

uint64_t hash_bytes(const void *bytes, size_t size)
{
    uint64_t hash = size;
    for (size_t done = 0; done < size; done += sizeof hash) {
        uint64_t word = 0;
        if (size - done >= sizeof word)
            memcpy(&word, (const char *)bytes + done, sizeof word);
        else
            memcpy(&word, (const char *)bytes + done, size - done);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 29;
    }
    return hash;
}
