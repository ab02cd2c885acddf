#include "harness/protocol/frame.h"
#include "harness/protocol/plan.h"
#include "tests/expect.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct frame_writer writer;

/* The frame's line, without its newline. */
static char *framed(const char *first, const char *second)
{
    writer.length = 0;
    frame_begin(&writer, "fact");
    frame_add(&writer, first);
    frame_add(&writer, second);
    frame_end(&writer);
    writer.bytes[writer.length - 1] = '\0';
    return writer.bytes;
}

TEST(any_text_survives_a_frame)
{
    static const char *const pieces[] = {"a", "\\", "\t", "\n", "@mpikinds\t", "\\n", "\xff", " "};
    for (int round = 0; round < 2000; round++) {
        struct text text = {0};
        for (unsigned n = random_below(12); n > 0; n--)
            text_add(&text, pieces[random_below(LENGTH(pieces))]);
        struct frame frame;
        EXPECT(frame_parse(framed(text_string(&text), ""), &frame) && frame_is(&frame, "fact", 2));
        EXPECT_TEXT(frame.fields[0], text_string(&text));
        text_free(&text);
    }
}

TEST(a_frame_is_found_behind_other_output)
{
    char line[256];
    struct frame frame;
    snprintf(line, sizeof line, "[1,0]<stdout>: a@b @mpikinds\ttorn%.100s\r", framed("x", "y"));
    EXPECT(frame_parse(line, &frame));
    EXPECT_TEXT(frame.fields[1], "y");
    EXPECT_TEXT(line, "[1,0]<stdout>: a@b @mpikinds\ttorn");
}

TEST(a_damaged_frame_is_no_frame)
{
    size_t length = strlen(framed("12", "pass"));
    for (size_t at = 0; at < length; at++) {
        struct frame frame;
        char *line = framed("12", "pass");
        line[at] = '\0';
        EXPECT(!frame_parse(line, &frame));
        line = framed("12", "pass");
        line[at] ^= 1;
        EXPECT(!frame_parse(line, &frame));
    }
}

TEST(a_long_field_is_cut_and_the_frame_stays_whole)
{
    static char huge[40000];
    memset(huge, '\\', sizeof huge - 1);
    struct frame frame;
    EXPECT(frame_parse(framed(huge, "after"), &frame) && frame_is(&frame, "fact", 2));
}

TEST(host_access_outranks_error_which_outranks_wrong_data)
{
    struct verdict merged = {OUTCOME_WRONG_DATA, .taints_job = true};
    verdict_merge(&merged, &(struct verdict){OUTCOME_HOST_ACCESS, .message = "first"});
    verdict_merge(&merged, &(struct verdict){OUTCOME_ERROR});
    verdict_merge(&merged, &(struct verdict){OUTCOME_HOST_ACCESS, .message = "second"});
    EXPECT_TEXT(merged.message, "first");
    EXPECT(merged.taints_job);
    EXPECT(OUTCOME_ERROR > OUTCOME_WRONG_DATA && OUTCOME_WRONG_DATA > OUTCOME_CRASH);
}

TEST(a_plan_names_exactly_what_was_added)
{
    static bool added[20000];
    for (unsigned density = 1; density < 12; density++) {
        struct plan_writer plan = {0};
        bool room = true;
        for (size_t i = 0; i < LENGTH(added); i++) {
            added[i] = room && random_below(density * density) == 0;
            if (added[i])
                added[i] = room = plan_add(&plan, i);
        }
        char *text = plan_finish(&plan);
        EXPECT(strlen(text) < 16384);
        struct plan_reader reader = {.rest = text};
        for (size_t i = 0; i < LENGTH(added); i++)
            EXPECT_EQUAL(plan_has_next(&reader), added[i]);
        free(text);
    }
}
