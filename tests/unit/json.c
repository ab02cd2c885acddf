#include "harness/base/json.h"
#include "tests/expect.h"

#include <stdlib.h>
#include <string.h>

static void expect_written(const char *string, const char *json)
{
    struct text out = {0};
    json_string(&out, string);
    EXPECT_TEXT(text_string(&out), json);
    text_free(&out);
}

TEST(strings_are_escaped_and_are_valid_utf8)
{
    expect_written("a\"b\\c\n\x1b", "\"a\\\"b\\\\c\\n\\u001b\"");
    expect_written("é€😀", "\"é€😀\"");
    expect_written("\xff", "\"�\"");
    expect_written("\xe2\x82", "\"��\"");
    expect_written("\xc0\xaf", "\"��\"");
    expect_written("\xed\xa0\x80", "\"���\"");
    expect_written(NULL, "null");
}

static const char record[] =
    "{\"variant\": {\"id\": 1}, \"idle\": [\"a,\", \"b]\"], \"id\": \"x\\\"y\"}";

TEST(members_are_found_at_the_top_level_only)
{
    char *id = json_text(json_member(record, "id"));
    EXPECT_TEXT(id, "x\"y");
    free(id);
    EXPECT(!json_member(record, "i").start);
}

TEST(no_torn_record_is_an_object)
{
    EXPECT(json_is_object(record));
    for (size_t length = 0; length < strlen(record); length++) {
        char *torn = formatted("%.*s", (int)length, record);
        EXPECT(!json_is_object(torn));
        free(torn);
    }
}

TEST(only_white_space_between_tokens_is_ignored)
{
    const char *object =
        "{\"a\": [1, \"x y\"], \"b\": [\n1,\"x y\" ], \"c\": [1, \"xy\"], \"d\": 1, \"e\": 12}";
    EXPECT(json_same(json_member(object, "a"), json_member(object, "b")));
    EXPECT(!json_same(json_member(object, "a"), json_member(object, "c")));
    EXPECT(!json_same(json_member(object, "d"), json_member(object, "e")));
    EXPECT(!json_same(json_member(object, "d"), json_member(object, "f")));
}

TEST(a_member_of_any_accepted_text_lies_inside_it)
{
    int accepted = 0;
    for (int round = 0; round < 20000; round++) {
        char *text = formatted("%s", record);
        for (unsigned changes = 1 + random_below(3); changes > 0; changes--)
            text[random_below(sizeof record - 1)] = "{}[]\",:\\ 1x"[random_below(11)];
        struct json_value value =
            json_is_object(text) ? json_member(text, "id") : (struct json_value){0};
        if (value.start) {
            accepted++;
            EXPECT(value.start > text && value.start + value.length < text + strlen(text));
            EXPECT(json_same(value, value));
            free(json_text(value));
        }
        free(text);
    }
    EXPECT(accepted > 100);
}
