/* Turns the text of one kernel into instructions. The text is untrusted, so all in it is bounded.
 */
#include "ptx_words.h"

#include <stdio.h>
#include <stdlib.h>

#define MAX_INSTRUCTIONS 16384
#define MAX_SLOTS UINT16_MAX
#define MAX_NAMES 1024
#define UNPLACED (-1)

struct name {
    struct token token;
    enum { REGISTER, REGISTERS, VARIABLE, LABEL } kind;
    int value; /* the first slot, the offset in its space, or the index of the instruction */
    int count; /* of registers, such as 14 for %r<14> */
};

struct parser {
    const char *rest;
    struct token token;
    struct ptx_program *program;
    struct name names[MAX_NAMES];
    int name_count;
    char *why; /* empty until something is refused */
};

/* Only the first refusal counts. After it the parser sees the end of the text. */
static int refuse(struct parser *parser, const char *what, struct token token)
{
    if (!*parser->why)
        snprintf(parser->why, PTX_REFUSAL_BYTES, "whose PTX has %s '%.*s'", what,
                 (int)(token.length < 40 ? token.length : 40), token.start);
    parser->rest = "";
    parser->token = (struct token){"", 0};
    return 0;
}

static struct token take(struct parser *parser)
{
    struct token token = parser->token;
    parser->token = next_token(&parser->rest);
    return token;
}

static bool take_if(struct parser *parser, const char *word)
{
    return token_is(parser->token, word) && take(parser).length;
}

static void expect(struct parser *parser, const char *word)
{
    if (!take_if(parser, word))
        refuse(parser, "the unexpected", parser->token);
}

/* A real number is written as its bits, after 0f or 0d. */
static uint64_t take_number(struct parser *parser)
{
    bool is_negative = take_if(parser, "-");
    struct token token = take(parser);
    const char *digits = token.start;
    bool is_real = token.length > 2 && digits[0] == '0' && strchr("fFdD", digits[1]);
    char *end;
    uint64_t number = strtoull(digits + (is_real ? 2 : 0), &end, is_real ? 16 : 0);
    if (!token.length || end + (*end == 'U') != digits + token.length || (is_real && is_negative))
        return refuse(parser, "the unknown operand", token);
    return is_negative ? -number : number;
}

static int take_size(struct parser *parser)
{
    struct token token = parser->token;
    uint64_t size = take_number(parser);
    return size > 0 && size <= MAX_SLOTS ? (int)size : 1 + refuse(parser, "the size", token);
}

/* --- Names and slots --- */

static struct name *find_name(struct parser *parser, struct token token, bool is_numbered)
{
    for (struct name *name = parser->names; name < parser->names + parser->name_count; name++)
        if (same_tokens(name->token, token) && (name->kind == REGISTERS) == is_numbered)
            return name;
    return NULL;
}

static struct name *add_name(struct parser *parser, struct name name)
{
    if (parser->name_count == MAX_NAMES)
        parser->name_count = refuse(parser, "too many names at", name.token);
    parser->names[parser->name_count] = name;
    return &parser->names[parser->name_count++];
}

static int add_slots(struct parser *parser, int count)
{
    struct ptx_program *program = parser->program;
    if (program->slot_count + (size_t)count > MAX_SLOTS)
        return refuse(parser, "too many registers at", parser->token);
    program->slot_count += (size_t)count;
    return (int)program->slot_count - count;
}

static uint16_t slot_of_constant(struct parser *parser, uint64_t value)
{
    int slot = add_slots(parser, 1);
    parser->program->slots[slot] = value;
    return (uint16_t)slot;
}

static uint16_t take_register(struct parser *parser)
{
    struct token token = take(parser);
    const struct name *name = find_name(parser, token, false);
    if (name && name->kind == REGISTER)
        return (uint16_t)name->value;
    struct token stem = token;
    while (stem.length && strchr("0123456789", stem.start[stem.length - 1]))
        stem.length--;
    name = stem.length < token.length ? find_name(parser, stem, true) : NULL;
    unsigned long number = strtoul(stem.start + stem.length, NULL, 10);
    if (!name || number >= (unsigned long)name->count)
        return (uint16_t)refuse(parser, "the unknown register", token);
    return (uint16_t)(name->value + number);
}

static uint16_t take_source(struct parser *parser)
{
    static const char *const special[] = {"%tid.x",   "%tid.y",    "%tid.z",    "%ntid.x",
                                          "%ntid.y",  "%ntid.z",   "%ctaid.x",  "%ctaid.y",
                                          "%ctaid.z", "%nctaid.x", "%nctaid.y", "%nctaid.z"};
    for (int slot = 0; slot < SLOT_ZERO; slot++)
        if (take_if(parser, special[slot]))
            return (uint16_t)slot;
    if (parser->token.length && strchr("-0123456789", *parser->token.start))
        return slot_of_constant(parser, take_number(parser));
    const struct name *name = find_name(parser, parser->token, false);
    if (!name || name->kind != VARIABLE)
        return take_register(parser);
    take(parser);
    return slot_of_constant(parser, (uint64_t)name->value);
}

static struct name *label_named(struct parser *parser, struct token token)
{
    struct name *name = find_name(parser, token, false);
    if (name && name->kind != LABEL)
        refuse(parser, "the unexpected", token);
    return name && name->kind == LABEL ? name
                                       : add_name(parser, (struct name){token, LABEL, UNPLACED});
}

/* --- Declarations --- */

static int take_type_size(struct parser *parser)
{
    struct token token = take(parser);
    int bits = type_named(token).bits;
    return bits ? (bits + 7) / 8 : 1 + refuse(parser, "the type", token);
}

static void declare_registers(struct parser *parser)
{
    take_type_size(parser);
    do {
        struct name name = {take(parser), REGISTER, .count = 1};
        if (take_if(parser, "<")) {
            name = (struct name){name.token, REGISTERS, .count = take_size(parser)};
            expect(parser, ">");
        }
        name.value = add_slots(parser, name.count);
        add_name(parser, name);
    } while (take_if(parser, ","));
    expect(parser, ";");
}

/* In a space of which so many bytes are used. Returns the variable's size. */
static size_t declare_variable(struct parser *parser, size_t *used, size_t limit)
{
    size_t alignment = take_if(parser, ".align") ? (size_t)take_size(parser) : 0;
    size_t size = (size_t)take_type_size(parser);
    alignment = alignment ? alignment : size;
    /* What a pointer points at changes nothing here. */
    if (take_if(parser, ".ptr") && (take_if(parser, ".global"), take_if(parser, ".align")))
        take_size(parser);
    struct token token = take(parser);
    if (take_if(parser, "[")) {
        size *= (size_t)take_size(parser);
        expect(parser, "]");
    }
    size_t offset = (*used + alignment - 1) / alignment * alignment;
    if (offset + size > limit)
        return (size_t)refuse(parser, "too large a variable", token);
    add_name(parser, (struct name){token, VARIABLE, (int)offset});
    *used = offset + size;
    return size;
}

static void declare_parameters(struct parser *parser)
{
    struct ptx_program *program = parser->program;
    expect(parser, "(");
    while (program->parameter_count < PTX_MAX_PARAMETERS && take_if(parser, ".param")) {
        size_t size = declare_variable(parser, &program->parameter_bytes, PTX_MAX_PARAMETER_BYTES);
        program->parameters[program->parameter_count].offset =
            (uint16_t)(program->parameter_bytes - size);
        program->parameters[program->parameter_count++].size = (uint16_t)size;
        take_if(parser, ",");
    }
    expect(parser, ")");
}

/* --- Instructions --- */

static void emit(struct parser *parser, struct instruction instruction)
{
    struct ptx_program *program = parser->program;
    if (program->length == MAX_INSTRUCTIONS)
        refuse(parser, "too many instructions at", parser->token);
    else
        program->code[program->length++] = instruction;
}

static void take_address(struct parser *parser, struct instruction *instruction)
{
    expect(parser, "[");
    instruction->a = take_source(parser);
    struct token token = parser->token;
    int64_t offset = take_if(parser, "+") ? (int64_t)take_number(parser) : 0;
    if (offset < INT32_MIN / 2 || offset > INT32_MAX / 2)
        offset = refuse(parser, "too large an offset after", token);
    instruction->offset = (int32_t)offset;
    expect(parser, "]");
}

/* A vector becomes an access for each element. A load of one keeps its address in a spare slot. */
static void take_access(struct parser *parser, struct form form)
{
    struct instruction access = form.instruction;
    bool stores = access.opcode == OP_ST;
    uint16_t elements[4];
    if (stores)
        take_address(parser, &access);
    for (int i = 0; i < form.vector_length; i++) {
        if (stores || i > 0)
            expect(parser, ",");
        if (i == 0 && form.vector_length > 1)
            expect(parser, "{");
        elements[i] = stores ? take_source(parser) : take_register(parser);
    }
    if (form.vector_length > 1)
        expect(parser, "}");
    if (!stores) {
        expect(parser, ",");
        take_address(parser, &access);
    }
    if (!stores && form.vector_length > 1) {
        struct instruction copy = access;
        copy.opcode = OP_MOV;
        copy.result = access.a = (uint16_t)add_slots(parser, 1);
        emit(parser, copy);
    }
    for (int i = 0; i < form.vector_length; i++, access.offset += access.type.bits / 8) {
        access.result = elements[i];
        access.alignment = (uint8_t)(access.type.bits / 8 * (i == 0 ? form.vector_length : 1));
        emit(parser, access);
    }
}

static void take_operands(struct parser *parser, struct form form)
{
    struct instruction instruction = form.instruction;
    uint16_t *sources[] = {&instruction.a, &instruction.b, &instruction.c};
    if (instruction.opcode == OP_BRA) /* until place_branches() */
        instruction.offset = (int32_t)(label_named(parser, take(parser)) - parser->names);
    if (form.sources)
        instruction.result = take_register(parser);
    for (int i = 0; i < 3; i++) {
        if (i < form.sources)
            expect(parser, ",");
        *sources[i] = i < form.sources ? take_source(parser) : SLOT_ZERO;
    }
    emit(parser, instruction);
}

static void take_instruction_or_label(struct parser *parser)
{
    bool is_guarded = take_if(parser, "@");
    bool is_negated = !is_guarded || take_if(parser, "!");
    uint16_t guard = is_guarded ? take_register(parser) : SLOT_ZERO;
    struct token name = take(parser);
    if (!is_guarded && take_if(parser, ":")) {
        label_named(parser, name)->value = (int)parser->program->length;
        return;
    }
    struct form form;
    if (!form_named(name, &form)) {
        refuse(parser, "the unsupported", name);
        return;
    }
    form.instruction.guard = guard;
    form.instruction.skipped_at = is_negated;
    (form.vector_length ? take_access : take_operands)(parser, form);
    expect(parser, ";");
}

static void take_body(struct parser *parser)
{
    expect(parser, "{");
    while (!*parser->why && !take_if(parser, "}")) {
        if (take_if(parser, ".reg")) {
            declare_registers(parser);
        } else if (take_if(parser, ".local")) {
            declare_variable(parser, &parser->program->local_bytes, PTX_MAX_LOCAL_BYTES);
            expect(parser, ";");
        } else if (take_if(parser, ".pragma")) { /* a hint for the compiler */
            while (parser->token.length && !token_is(take(parser), ";"))
                continue;
        } else {
            take_instruction_or_label(parser);
        }
    }
    emit(parser, (struct instruction){OP_RET, .guard = SLOT_ZERO, .skipped_at = 1});
}

static void place_branches(struct parser *parser)
{
    struct ptx_program *program = parser->program;
    for (struct instruction *branch = program->code;
         branch < program->code + program->length && !*parser->why; branch++) {
        if (branch->opcode != OP_BRA)
            continue;
        const struct name *label = &parser->names[branch->offset];
        if (label->value == UNPLACED)
            refuse(parser, "the unknown label", label->token);
        branch->offset = label->value;
    }
}

/* What follows the kernel's name, or NULL. */
static const char *find_entry(const char *text, const char *name)
{
    while ((text = strstr(text, ".entry"))) {
        text += strlen(".entry");
        if (token_is(next_token(&text), name))
            return text;
    }
    return NULL;
}

static void *shrunk(void *memory, size_t size)
{
    void *smaller = memcpy(emu_new(size + 1), memory, size);
    free(memory);
    return smaller;
}

struct ptx_program *ptx_parse(const char *text, const char *name, char why[PTX_REFUSAL_BYTES])
{
    text = find_entry(text, name);
    snprintf(why, PTX_REFUSAL_BYTES, "%s", text ? "" : "which its module's PTX does not have");
    if (!text)
        return NULL;
    struct ptx_program *program = emu_new(sizeof *program);
    program->code = emu_new(MAX_INSTRUCTIONS * sizeof *program->code);
    program->slots = emu_new(MAX_SLOTS * sizeof *program->slots);
    program->slot_count = FIXED_SLOTS;
    struct parser parser = {text, .program = program, .why = why};
    take(&parser);
    declare_parameters(&parser);
    take_body(&parser);
    place_branches(&parser);
    program->code = shrunk(program->code, program->length * sizeof *program->code);
    program->slots = shrunk(program->slots, program->slot_count * sizeof *program->slots);
    if (!*why)
        return program;
    ptx_free(program);
    return NULL;
}

void ptx_free(struct ptx_program *program)
{
    if (program) {
        free(program->code);
        free(program->slots);
    }
    free(program);
}
