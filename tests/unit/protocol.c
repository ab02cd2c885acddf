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
    return writer.bytes + writer.frame_start;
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

TEST(every_member_of_a_verdict_survives_a_frame)
{
    struct verdict sent = {OUTCOME_CRASH};
    for (size_t i = 0; i < VERDICT_FIELD_COUNT; i++)
        verdict_set(&sent, &verdict_fields[i], "18446744073709551615");
    writer.length = 0;
    frame_begin(&writer, "end");
    frame_add_verdict(&writer, &sent);
    frame_end(&writer);
    writer.bytes[writer.length - 1] = '\0';

    struct frame frame;
    struct verdict received = {0};
    EXPECT(frame_parse(writer.bytes, &frame) && frame_is(&frame, "end", VERDICT_FIELDS) &&
           frame_verdict(&frame, 0, &received));
    EXPECT(received.outcome == OUTCOME_CRASH && received.cause.signal == UINT64_MAX);
    for (const struct verdict_field *field = verdict_fields;
         field < verdict_fields + VERDICT_FIELD_COUNT; field++)
        EXPECT(memcmp(verdict_text(&sent, field), verdict_text(&received, field), field->size) ==
               0);
}

TEST(a_plan_names_exactly_what_was_added)
{
    static const enum step_mode modes[] = {STEP_TEST, STEP_CONTROL, STEP_SETUP};
    static struct plan_range added[20000];
    for (unsigned run_length = 1; run_length < 100; run_length *= 3) {
        struct plan_writer plan = {0};
        struct plan_range next = {STEP_TEST};
        size_t count = 0;
        for (; count < LENGTH(added) && plan_add(&plan, next.mode, next.start); count++) {
            added[count] = next;
            next.start++;
            if (random_below(run_length) == 0)
                next = (struct plan_range){modes[random_below(LENGTH(modes))], random_below(50)};
        }
        char *text = plan_finish(&plan);
        EXPECT(count > 1000 && strlen(text) < 32768);
        size_t read = 0;
        const char *rest = text;
        for (struct plan_range range; plan_next(&rest, &range);)
            for (size_t i = 0; i < range.count && read < LENGTH(added); i++, read++)
                EXPECT(range.mode == added[read].mode && range.start + i == added[read].start);
        EXPECT_EQUAL(read, count);
        free(text);
    }
}
