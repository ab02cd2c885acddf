/* Modules and their kernels. A library has thousands, so nothing is read before a launch. */
#include "fatbin.h"
#include "kernel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct emu_module {
    struct emu_module *next;
    const void *unread;
    char *ptx; /* NULL if it has none */
    const char *why_none;
    struct emu_kernel *kernels;
};

static struct emu_module *modules;

/* The vendor's interface gives no size, so the image's own header says where it ends. */
static void read_image(struct emu_module *module)
{
    if (module->unread)
        module->ptx = ptx_of_image(module->unread, SIZE_MAX, &module->why_none);
    module->unread = NULL;
}

struct emu_module *emu_load_module(const void *image, bool lasts)
{
    struct emu_module *module = emu_new(sizeof *module);
    *module = (struct emu_module){modules, image, .why_none = ONLY_MACHINE_CODE};
    if (!lasts)
        read_image(module);
    return modules = module;
}

void emu_unload_module(struct emu_module *module)
{
    emu_wait_for_device();
    struct emu_module **link = &modules;
    while (*link != module)
        link = &(*link)->next;
    *link = module->next;
    for (struct emu_kernel *kernel; (kernel = module->kernels); free(kernel)) {
        module->kernels = kernel->next;
        ptx_free(kernel->program);
        free(kernel->model);
        free(kernel->refusal);
    }
    free(module->ptx);
    free(module);
}

static struct emu_kernel *add_kernel(struct emu_module *module, const char *name)
{
    size_t size = strlen(name) + 1;
    struct emu_kernel *kernel = emu_new(sizeof *kernel + size);
    *kernel = (struct emu_kernel){module->kernels, module};
    memcpy(kernel->name, name, size);
    return module->kernels = kernel;
}

struct emu_kernel *emu_kernel_named(struct emu_module *module, const char *name)
{
    for (struct emu_kernel *kernel = module->kernels; kernel; kernel = kernel->next)
        if (strcmp(kernel->name, name) == 0)
            return kernel;
    return add_kernel(module, name);
}

void emu_register_kernel(struct emu_module *module, const void *stub, const char *name)
{
    add_kernel(module, name)->stub = stub;
}

struct emu_kernel *emu_registered_kernel(const void *stub)
{
    for (struct emu_module **link = &modules; *link && stub; link = &(*link)->next) {
        struct emu_module *module = *link;
        for (struct emu_kernel *kernel = module->kernels; kernel; kernel = kernel->next) {
            if (kernel->stub != stub)
                continue;
            /* Few modules are ever used, so they move to the front. */
            *link = module->next;
            module->next = modules;
            modules = module;
            return kernel;
        }
    }
    return NULL;
}

void prepare_kernel(struct emu_kernel *kernel)
{
    if (kernel->method != UNPREPARED)
        return;
    struct emu_module *module = kernel->module;
    read_image(module);
    char why[PTX_REFUSAL_BYTES];
    if (module->ptx)
        kernel->program = ptx_parse(module->ptx, kernel->name, why);
    else
        kernel->model = yaksa_kernel_named(kernel->name);
    kernel->method = kernel->program ? INTERPRETED : kernel->model ? MODELLED : REFUSED;
    if (kernel->method == REFUSED && asprintf(&kernel->refusal, "%.200s, %s", kernel->name,
                                              module->ptx ? why : module->why_none) < 0)
        abort();
}
