#include "privacy.h"

#include "harness/base/text.h"

#include <ctype.h>
#include <pwd.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_relevant(const char *setting)
{
    static const char *const prefixes[] = {
        "OMPI_MCA_", "PRTE_MCA_", "PMIX_MCA_", "UCX_",   "UCC_",        "MPIR_CVAR_",
        "MPICH_",    "MV2_",      "MVP_",      "I_MPI_", "FI_",         "HYDRA_",
        "PSM2_",     "PSM3_",     "HSA_",      "NCCL_",  "LD_PRELOAD=", "SLURM_MPI_TYPE=",
    };
    for (size_t i = 0; i < LENGTH(prefixes); i++)
        if (strncmp(setting, prefixes[i], strlen(prefixes[i])) == 0)
            return strchr(setting, '=') != NULL;
    return false;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

struct words relevant_environment(void)
{
    struct words settings = {0};
    for (char **setting = environ; *setting; setting++)
        if (is_relevant(*setting))
            words_add(&settings, *setting);
    if (settings.count)
        qsort(settings.items, settings.count, sizeof(char *), by_text);
    return settings;
}

bool is_private_name(const char *name, size_t length)
{
    static const char *const parts[] = {"host",  "nodelist", "exclude", "machine", "account",
                                        "user",  "mail",     "key",     "token",   "secret",
                                        "passw", "auth",     "cred",    "uri",     "addr"};
    static const char *const short_options[] = {"-H", "-w", "-A", "-L"};
    char *copy = formatted("%.*s", (int)length, name);
    bool found = false;
    for (size_t i = 0; i < LENGTH(parts); i++)
        found |= strcasestr(copy, parts[i]) != NULL;
    for (size_t i = 0; i < LENGTH(short_options); i++)
        found |= strcmp(copy, short_options[i]) == 0;
    free(copy);
    return found;
}

static bool is_word_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

/* Replaces a name where it stands alone, and frees the old text. */
static char *without_word(char *text, const char *word, const char *replacement)
{
    if (!word || strlen(word) < 2 || !strstr(text, word))
        return text;
    struct text result = {0};
    size_t length = strlen(word);
    for (const char *at = text; *at;) {
        if (strncmp(at, word, length) == 0 && !is_word_letter(at[length]) &&
            (at == text || !is_word_letter(at[-1]) || !is_word_letter(*word))) {
            text_add(&result, replacement);
            at += length;
        } else {
            text_add_bytes(&result, at++, 1);
        }
    }
    free(text);
    return text_take(&result);
}

char *public_text(const char *text)
{
    static char host[256];
    static char short_host[256];
    static char *user;
    if (!*host && gethostname(host, sizeof host - 1) == 0) {
        memcpy(short_host, host, strcspn(host, "."));
        /* "root" names nobody, and is a word of MPI's. */
        const struct passwd *account = geteuid() ? getpwuid(geteuid()) : NULL;
        user = account ? formatted("%s", account->pw_name) : NULL;
    }
    char *cleaned = without_word(formatted("%s", text), getenv("HOME"), "~");
    cleaned = without_word(cleaned, host, "(host)");
    cleaned = without_word(cleaned, short_host, "(host)");
    return without_word(cleaned, user, "(user)");
}

char *public_version(const char *version)
{
    regex_t places;
    if (regcomp(&places,
                " [^[:space:],@]+@[^[:space:],]+|([^[:alnum:]_.:/]|-[IL])/[^[:space:]'\",:]*/",
                REG_EXTENDED) != 0)
        die("out of memory");
    struct text result = {0};
    for (regmatch_t match[2]; regexec(&places, version, LENGTH(match), match, 0) == 0;
         version += match[0].rm_eo)
        text_add_bytes(&result, version,
                       (size_t)(match[1].rm_so < 0 ? match[0].rm_so : match[1].rm_eo));
    regfree(&places);
    text_add(&result, version);
    char *cleaned = public_text(text_string(&result));
    text_free(&result);
    return cleaned;
}

/* Cuts each path in a list down to its last part. */
static char *without_folders(const char *list)
{
    struct text result = {0};
    while (*list) {
        size_t length = strcspn(list, " :,=");
        const char *slash = memrchr(list, '/', length);
        const char *name = slash ? slash + 1 : list;
        list += length + (list[length] != '\0');
        text_add_bytes(&result, name, (size_t)(list - name));
    }
    char *cleaned = public_text(text_string(&result));
    text_free(&result);
    return cleaned;
}

/* Whether any NAME=VALUE in a word has a private name. */
static bool has_private_setting(const char *word)
{
    const char *last_equals = strrchr(word, '=');
    return last_equals && is_private_name(word, (size_t)(last_equals - word));
}

char *public_value(const char *setting)
{
    return has_private_setting(setting) ? formatted(WITHHELD)
                                        : without_folders(strchr(setting, '=') + 1);
}

static void add_public_word(struct text *line, const char *before, const char *word)
{
    char *cleaned = without_folders(word);
    text_add(line, line->length ? " " : "");
    if (!strpbrk(before, "=/") && is_private_name(before, strlen(before)) && *word != '-')
        text_add(line, WITHHELD);
    else if (has_private_setting(word))
        text_printf(line, "%.*s=" WITHHELD, (int)strcspn(cleaned, "="), cleaned);
    else if (*word == '-' && strlen(word) > 2 && is_private_name(word, 2))
        text_printf(line, "%.2s" WITHHELD, word);
    else
        text_add(line, cleaned);
    free(cleaned);
}

char *public_command(const struct words *command)
{
    /* Split anew, as a word may be a whole script for sh -c. */
    struct text words = {0};
    for (size_t i = 0; i < command->count; i++)
        text_printf(&words, "%s ", command->items[i]);
    struct text line = {0};
    const char *before = "";
    for (char *rest = words.chars, *word; (word = strsep(&rest, " "));) {
        if (*word) {
            add_public_word(&line, before, word);
            before = word;
        }
    }
    text_free(&words);
    return text_take(&line);
}
