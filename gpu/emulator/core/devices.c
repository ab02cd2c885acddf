/* The GPUs of the machine, those of them that this process sees, and which can reach which. */
#include "core.h"

#include <stdlib.h>
#include <string.h>

static int visible[EMU_MAX_DEVICES];
static int visible_count = 1;
static bool has_peer_access;
static bool peer_is_enabled[EMU_MAX_DEVICES][EMU_MAX_DEVICES];

int emu_installed_count(void)
{
    const char *setting = getenv(EMULATOR_GPUS_VARIABLE);
    long count = setting ? strtol(setting, NULL, 10) : 1;
    return count < 1 ? 1 : count > EMU_MAX_DEVICES ? EMU_MAX_DEVICES : (int)count;
}

/* As in the vendors' runtimes, the list ends at its first entry that is no GPU. */
static void read_visible(const char *list, int installed)
{
    visible_count = 0;
    for (char *end; visible_count < installed; list = end + (*end == ',')) {
        long number = strtol(list, &end, 10);
        if (end == list || number < 0 || number >= installed)
            break;
        visible[visible_count++] = (int)number;
    }
}

void emu_find_devices(const char *variable)
{
    static bool found;
    if (found)
        return;
    found = true;
    const char *peers = getenv(EMULATOR_PEERS_VARIABLE);
    has_peer_access = !peers || strcmp(peers, "no") != 0;
    visible_count = emu_installed_count();
    for (int i = 0; i < visible_count; i++)
        visible[i] = i;
    /* With one GPU the variable is most likely a cluster's, and about its real ones. */
    const char *list = getenv(variable);
    if (visible_count > 1 && list)
        read_visible(list, visible_count);
}

int emu_device_count(void)
{
    return visible_count;
}

int emu_installed_number(int device)
{
    return visible[device];
}

bool emu_could_reach(int device, int installed_number)
{
    return has_peer_access || visible[device] == installed_number;
}

bool emu_are_peers(int device, int peer)
{
    return has_peer_access && visible[device] != visible[peer];
}

bool *emu_peer_is_enabled(int device, int peer)
{
    return &peer_is_enabled[device][peer];
}
