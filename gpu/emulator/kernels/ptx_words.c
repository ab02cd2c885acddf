#include "ptx_words.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$%."
#define LENGTH(array) (sizeof(array) / sizeof *(array))

struct token next_token(const char **text)
{
    const char *at = *text + strspn(*text, " \t\r\n");
    while (at[0] == '/' && at[1] == '/') {
        at += strcspn(at, "\n");
        at += strspn(at, " \t\r\n");
    }
    size_t length = strspn(at, NAME_CHARACTERS);
    struct token token = {at, length ? length : *at != '\0'};
    *text = at + token.length;
    return token;
}

struct type type_named(struct token name)
{
    static const char *const widths[] = {"8", "16", "32", "64"};
    if (token_is(name, ".pred"))
        return (struct type){1};
    if (name.length < 3 || name.start[0] != '.' || !strchr("bsuf", name.start[1]))
        return (struct type){0};
    for (size_t i = name.start[1] == 'f' ? 2 : 0; i < LENGTH(widths); i++)
        if (token_is((struct token){name.start + 2, name.length - 2}, widths[i]))
            return (struct type){(uint8_t)(8 << i), name.start[1] == 's'};
    return (struct type){0};
}

enum { NOT_FOR_REALS = -1, NOT_FOR_INTEGERS = -1 };

/* A name is one of these, then for an access its space and vector, and then its types. */
static const struct stem {
    const char *name;
    int on_integers, on_reals;
    int sources, types, comparison;
} stems[] = {
    {"mov", OP_MOV, OP_MOV, 1, 1},
    {"cvta.to.global", OP_MOV, NOT_FOR_REALS, 1, 1}, /* generic and global addresses are equal */
    {"cvta.global", OP_MOV, NOT_FOR_REALS, 1, 1},
    {"cvt", OP_CVT, NOT_FOR_REALS, 1, 2},
    {"selp", OP_SELP, OP_SELP, 3, 1},
    {"add", OP_ADD, OP_ADD_REAL, 2, 1},
    {"sub", OP_SUB, OP_SUB_REAL, 2, 1},
    {"mul", NOT_FOR_INTEGERS, OP_MUL_REAL, 2, 1},
    {"add.rn", NOT_FOR_INTEGERS, OP_ADD_REAL, 2, 1},
    {"sub.rn", NOT_FOR_INTEGERS, OP_SUB_REAL, 2, 1},
    {"mul.rn", NOT_FOR_INTEGERS, OP_MUL_REAL, 2, 1},
    {"mul.lo", OP_MUL, NOT_FOR_REALS, 2, 1},
    {"mad.lo", OP_MAD, NOT_FOR_REALS, 3, 1},
    {"mul.wide", OP_MAD_WIDE, NOT_FOR_REALS, 2, 1},
    {"mad.wide", OP_MAD_WIDE, NOT_FOR_REALS, 3, 1},
    {"div", OP_DIV, NOT_FOR_REALS, 2, 1},
    {"rem", OP_REM, NOT_FOR_REALS, 2, 1},
    {"min", OP_MIN, NOT_FOR_REALS, 2, 1},
    {"max", OP_MAX, NOT_FOR_REALS, 2, 1},
    {"neg", OP_NEG, NOT_FOR_REALS, 1, 1},
    {"and", OP_AND, NOT_FOR_REALS, 2, 1},
    {"or", OP_OR, NOT_FOR_REALS, 2, 1},
    {"xor", OP_XOR, NOT_FOR_REALS, 2, 1},
    {"not", OP_NOT, NOT_FOR_REALS, 1, 1},
    {"shl", OP_SHL, NOT_FOR_REALS, 2, 1},
    {"shr", OP_SHR, NOT_FOR_REALS, 2, 1},
    {"setp.eq", OP_SETP, OP_SETP_REAL, 2, 1, EQUAL},
    {"setp.ne", OP_SETP, OP_SETP_REAL, 2, 1, LESS | GREATER},
    {"setp.lt", OP_SETP, OP_SETP_REAL, 2, 1, LESS},
    {"setp.le", OP_SETP, OP_SETP_REAL, 2, 1, LESS | EQUAL},
    {"setp.gt", OP_SETP, OP_SETP_REAL, 2, 1, GREATER},
    {"setp.ge", OP_SETP, OP_SETP_REAL, 2, 1, GREATER | EQUAL},
    {"setp.neu", NOT_FOR_INTEGERS, OP_SETP_REAL, 2, 1, UNORDERED | LESS | GREATER},
    {"setp.ltu", NOT_FOR_INTEGERS, OP_SETP_REAL, 2, 1, UNORDERED | LESS},
    {"setp.leu", NOT_FOR_INTEGERS, OP_SETP_REAL, 2, 1, UNORDERED | LESS | EQUAL},
    {"setp.gtu", NOT_FOR_INTEGERS, OP_SETP_REAL, 2, 1, UNORDERED | GREATER},
    {"setp.geu", NOT_FOR_INTEGERS, OP_SETP_REAL, 2, 1, UNORDERED | GREATER | EQUAL},
    {"ld", OP_LD, OP_LD, 0, 1},
    {"st", OP_ST, OP_ST, 0, 1},
    {"bra", OP_BRA},
    {"bra.uni", OP_BRA},
    {"ret", OP_RET},
    {"exit", OP_RET},
};

/* The last part of a name, with its dot. It is the whole name if that has no dot. */
static struct token last_part(struct token name)
{
    const char *dot = memrchr(name.start, '.', name.length);
    return dot ? (struct token){dot, (size_t)(name.start + name.length - dot)} : name;
}

static bool drop_part(struct token *name, const char *part)
{
    bool has_it = token_is(last_part(*name), part);
    name->length -= has_it ? strlen(part) : 0;
    return has_it;
}

static void drop_access(struct token *name, struct form *form)
{
    form->vector_length = drop_part(name, ".v2") ? 2 : drop_part(name, ".v4") ? 4 : 1;
    drop_part(name, ".nc"); /* a hint for the cache */
    drop_part(name, ".global");
    form->instruction.space = drop_part(name, ".param")   ? PARAMETER_SPACE
                              : drop_part(name, ".local") ? LOCAL_SPACE
                                                          : GLOBAL_SPACE;
}

bool form_named(struct token name, struct form *form)
{
    *form = (struct form){0};
    struct instruction *instruction = &form->instruction;
    int types = 0;
    for (struct token part; types < 2 && type_named(part = last_part(name)).bits; types++) {
        *(types ? &instruction->result_type : &instruction->type) = type_named(part);
        form->is_real |= part.start[1] == 'f';
        name.length -= part.length;
    }
    bool is_access = strncmp(name.start, "ld.", 3) == 0 || strncmp(name.start, "st.", 3) == 0;
    if (is_access)
        drop_access(&name, form);
    if (is_access && (instruction->type.bits < 8 ||
                      (name.start[0] == 's' && instruction->space == PARAMETER_SPACE)))
        return false;

    for (const struct stem *stem = stems; stem < stems + LENGTH(stems); stem++) {
        int opcode = form->is_real ? stem->on_reals : stem->on_integers;
        if (token_is(name, stem->name) && types == stem->types && opcode >= 0) {
            instruction->opcode = (uint8_t)opcode;
            instruction->comparison = (uint8_t)stem->comparison;
            form->sources = stem->sources;
            return true;
        }
    }
    return false;
}
