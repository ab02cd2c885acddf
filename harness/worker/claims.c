/* What the library says about itself. Each answer goes to the runner as a "fact" frame. */
#include "harness/protocol/frame.h"
#include "kinds/grammar.h"
#include "worker.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void fact(const char *name, const char *value)
{
    frame_send("fact", name, value);
}

void print_versions(void)
{
    int major = 0;
    int minor = 0;
    char standard[32];
    PMPI_Get_version(&major, &minor);
    snprintf(standard, sizeof standard, "%d.%d", major, minor);
    fact("mpi_version", standard);

    char version[MPI_MAX_LIBRARY_VERSION_STRING + 1] = "";
    int length;
    PMPI_Get_library_version(version, &length);
    fact("library", version);
}

/* Tells two builds with one version string apart. */
static void print_library_build(void)
{
    Dl_info info;
    void *inside = dlsym(RTLD_NEXT, "PMPI_Init");
    const char *path = inside && dladdr(inside, &info) ? info.dli_fname : "/proc/self/exe";
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        die("cannot read the MPI library %s", path);
    void *image = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (image == MAP_FAILED)
        die("cannot read the MPI library %s", path);
    char digest[17];
    snprintf(digest, sizeof digest, "%016" PRIx64, hash_bytes(image, (size_t)status.st_size));
    fact("library_build", digest);
    fact("library_path", path);
    munmap(image, (size_t)status.st_size);
    close(descriptor);
}

static void print_memory_kinds(void)
{
    MPI_Info info;
    /* The MPI_ name, as a PMPI layer may add kinds. */
    if (MPI_Comm_get_info(MPI_COMM_WORLD, &info) != MPI_SUCCESS)
        return;
    char *value = info_value(info, "mpi_memory_alloc_kinds");
    if (value)
        fact("memory_kinds", value);
    free(value);
    PMPI_Info_free(&info);
}

static void print_queries(void)
{
    for (const struct vendor *vendor = vendors; vendor->name; vendor++) {
        const char *rest = vendor->queries;
        for (char *name; (name = kinds_next(&rest)); free(name)) {
            int (*query)(void) = (int (*)(void))dlsym(RTLD_DEFAULT, name);
            if (query)
                frame_send("query", name, query() ? "true" : "false");
        }
    }
}

/* A boolean or integer control variable: 0, 1, or -1 if the library has none of that name. */
static int control_variable(const char *name)
{
    int index;
    int count = 0;
    MPI_T_cvar_handle handle;
    if (PMPI_T_cvar_get_index(name, &index) != MPI_SUCCESS ||
        PMPI_T_cvar_handle_alloc(index, NULL, &handle, &count) != MPI_SUCCESS)
        return -1;
    uint64_t value[2] = {0};
    bool read = count == 1 && PMPI_T_cvar_read(handle, value) == MPI_SUCCESS;
    PMPI_T_cvar_handle_free(&handle);
    return read ? value[0] != 0 : -1;
}

static bool is_unset_or_zero(const char *variable)
{
    const char *value = getenv(variable);
    return !value || strcmp(value, "0") == 0;
}

static int is_gtl(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size, (void)unused;
    return strstr(object->dlpi_name, "libmpi_gtl_") != NULL;
}

/* Names the switch if the library has GPU support that is turned off. */
static void print_gpu_switch(void)
{
    char version[MPI_MAX_LIBRARY_VERSION_STRING + 1] = "";
    PMPI_Get_library_version(version, &(int){0});
    if (strstr(version, "Intel(R) MPI") && is_unset_or_zero("I_MPI_OFFLOAD"))
        fact("gpu_switch", "I_MPI_OFFLOAD=1");
    if (strstr(version, "CRAY MPICH") && is_unset_or_zero("MPICH_GPU_SUPPORT_ENABLED"))
        fact("gpu_switch", "MPICH_GPU_SUPPORT_ENABLED=1");
    if (strstr(version, "CRAY MPICH") && !dl_iterate_phdr(is_gtl, NULL))
        fact("gpu_advice", "Cray's GTL library is not linked, so GPU memory cannot work. Load a "
                           "craype-accel module, and build again with CC=cc.");

    if (PMPI_T_init_thread(MPI_THREAD_SINGLE, &(int){0}) != MPI_SUCCESS)
        return;
    if (control_variable("opal_built_with_cuda_support") == 1 &&
        control_variable("opal_cuda_support") == 0)
        fact("gpu_switch", "OMPI_MCA_opal_cuda_support=1");
    if (control_variable("MPIR_CVAR_ENABLE_GPU") == 0 && getenv("MPIR_CVAR_ENABLE_GPU"))
        fact("gpu_switch", "MPIR_CVAR_ENABLE_GPU=1");
    PMPI_T_finalize();
}

void print_claims(void)
{
    print_versions();
    print_library_build();
    print_memory_kinds();
    print_queries();
    print_gpu_switch();
}
