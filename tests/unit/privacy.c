#include "harness/runner/results/privacy.h"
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

TEST(a_launcher_keeps_only_what_is_known_to_be_harmless)
{
    expect_command("/home/ada/mpi/bin/mpiexec|--map-by|ppr:1:node|-n|{np}",
                   "mpiexec --map-by ppr:1:node -n {np}");
    expect_command("srun|--mpi=pmix|--nodelist=gpu[01-02]|-w|gpu03|-wgpu04|-A|ada",
                   "srun --mpi=pmix --nodelist=(withheld) -w (withheld) (withheld) -A (withheld)");
    expect_command("mpiexec|--host|a,b|-x|API_TOKEN=abc|-genv|DB_PASS|1234|-x|UCX_TLS=sm",
                   "mpiexec --host (withheld) -x API_TOKEN=(withheld) -genv (withheld) (withheld) "
                   "-x UCX_TLS=sm");
    expect_command("mpirun|--mca|pml|ucx|--mca|plm_ssh_args|-J ada@gate",
                   "mpirun --mca pml ucx --mca (withheld) -J (withheld)");
    expect_command("srun|--export=ALL,PASSWORD=abc", "srun --export=(withheld)");
    expect_command("ssh|ada@gate|c2VjcmV0==", "(withheld) (withheld) (withheld)");
    expect_command("sh|-c|secret -H a,b -n {np} {exe}",
                   "sh -c (withheld) -H (withheld) -n {np} {exe}");
}

TEST(a_setting_keeps_its_value_only_if_that_is_known_to_be_harmless)
{
    EXPECT_TEXT(public_value("OMPI_MCA_osc=^ucx"), "^ucx");
    EXPECT_TEXT(public_value("UCX_RNDV_THRESH=8192"), "8192");
    EXPECT_TEXT(public_value("OMPI_MCA_opal_cuda_support=True"), "True");
    EXPECT_TEXT(public_value("OMPI_MCA_osc=/home/ada"), WITHHELD);
    EXPECT_TEXT(public_value("LD_PRELOAD=/home/ada/a.so:/opt/b.so"), WITHHELD);
    EXPECT_TEXT(public_value("OMPI_MCA_orte_precondition_transports=12"), WITHHELD);
    EXPECT_TEXT(public_value("NCCL_COMM_ID=host:2345"), WITHHELD);
}

static unsigned digest_with(const char *name, const char *value, const char *launcher)
{
    struct words words = {0};
    words_add(&words, launcher);
    setenv(name, value, 1);
    unsigned digest = settings_digest(&words);
    unsetenv(name);
    words_free(&words);
    return digest;
}

TEST(the_digest_follows_withheld_values_but_not_those_of_an_allocation)
{
    EXPECT(digest_with("LD_PRELOAD", "A/tool.so", "srun") !=
           digest_with("LD_PRELOAD", "B/tool.so", "srun"));
    EXPECT(digest_with("FI_X", "", "/a/mpiexec") != digest_with("FI_X", "", "/b/mpiexec"));
    EXPECT(digest_with("HYDRA_HOST_FILE", "/tmp/1", "mpiexec --hostfile /tmp/1 -n 2") ==
           digest_with("HYDRA_HOST_FILE", "/tmp/2", "mpiexec --hostfile /tmp/2 -n 2"));
}

TEST(a_message_loses_its_folders_and_the_host)
{
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    char *message =
        formatted("/opt/a: [%s:12] no /home/ada/x or invalid root; see logs/a.log", host);
    expect_taken(public_text(message), "a: [(host):12] no x or invalid root; see logs/a.log");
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
