#include "harness/runner/privacy.h"
#include "harness/base/text.h"
#include "tests/expect.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void expect_taken(char *actual, const char *expected)
{
    EXPECT_TEXT(actual, expected);
    free(actual);
}

static void expect_command(const char *command, const char *expected)
{
    struct words words = {0};
    char *copy = formatted("%s", command);
    for (char *rest = copy, *word; (word = strsep(&rest, "|"));)
        words_add(&words, word);
    expect_taken(public_command(&words), expected);
    words_free(&words);
    free(copy);
}

TEST(a_launcher_keeps_its_options_but_no_host_path_or_secret)
{
    expect_command("/home/ada/mpi/bin/mpiexec|--map-by|ppr:1:node|-n|{np}",
                   "mpiexec --map-by ppr:1:node -n {np}");
    expect_command(
        "srun|--mpi=pmix|--nodelist=gpu[01-02]|-w|gpu03|-wgpu04|-A|ada",
        "srun --mpi=pmix --nodelist=(withheld) -w (withheld) -w(withheld) -A (withheld)");
    expect_command("mpiexec|--host|a,b|-x|API_TOKEN=abc|-env|MY_SECRET|abc",
                   "mpiexec --host (withheld) -x API_TOKEN=(withheld) -env MY_SECRET (withheld)");
    expect_command("srun|--export=ALL,PASSWORD=abc", "srun --export=(withheld)");
    expect_command("sh|-c|mpiexec -H a,b -n {np} {exe}",
                   "sh -c mpiexec -H (withheld) -n {np} {exe}");
}

TEST(a_setting_keeps_its_value_unless_that_may_be_private)
{
    expect_taken(public_value("OMPI_MCA_osc=^ucx"), "^ucx");
    expect_taken(public_value("LD_PRELOAD=/home/ada/a.so:/opt/b.so"), "a.so:b.so");
    expect_taken(public_value("OMPI_MCA_orte_precondition_transports_key=12"), WITHHELD);
    expect_taken(public_value("HYDRA_HOST_FILE=nodes"), WITHHELD);
}

TEST(a_message_loses_the_home_folder_and_the_host)
{
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    setenv("HOME", "/home/ada", 1);
    char *message = formatted("[%s:12] no /home/ada/x, /home/adam or invalid root", host);
    expect_taken(public_text(message), "[(host):12] no ~/x, /home/adam or invalid root");
    free(message);
}

TEST(a_version_loses_its_builder_and_folders)
{
    expect_taken(public_version("Open MPI v5.0.11, package: Open MPI ada@login1 Distribution"),
                 "Open MPI v5.0.11, package: Open MPI Distribution");
    expect_taken(
        public_version("configure: --prefix=/home/ada/mpi 'CC=/opt/ada/cc' -I/ada/include"),
        "configure: --prefix=mpi 'CC=cc' -Iinclude");
    expect_taken(public_version("Device: ch4:ofi/shm, see https://www.mpich.org/about/"),
                 "Device: ch4:ofi/shm, see https://www.mpich.org/about/");
}
