/* Allocators, and what the driver says about pointers. */
#include "cuda_test.h"

static enum cudaMemoryType type_of(const void *pointer)
{
    struct cudaPointerAttributes attributes;
    OK(cudaPointerGetAttributes(&attributes, pointer));
    return attributes.type;
}

TEST(each_allocator_gives_its_type_to_interior_pointers_too)
{
    char *device = device_memory(1000, 0);
    char *managed = NULL;
    char *pinned = NULL;
    OK(cudaMallocManaged((void **)&managed, 1000, cudaMemAttachGlobal));
    OK(cudaMallocHost((void **)&pinned, 1000));
    EXPECT_EQUAL((size_t)device % 256, 0);
    EXPECT_EQUAL(type_of(device + 999), cudaMemoryTypeDevice);
    EXPECT_EQUAL(type_of(managed + 999), cudaMemoryTypeManaged);
    EXPECT_EQUAL(type_of(pinned + 999), cudaMemoryTypeHost);
    EXPECT_EQUAL(type_of(&device), cudaMemoryTypeUnregistered);
    EXPECT_EQUAL(attribute_of(managed, CU_POINTER_ATTRIBUTE_MEMORY_TYPE), CU_MEMORYTYPE_DEVICE);
    EXPECT_EQUAL(attribute_of(managed, CU_POINTER_ATTRIBUTE_IS_MANAGED), 1);
    EXPECT_EQUAL(attribute_of(device, CU_POINTER_ATTRIBUTE_IS_MANAGED), 0);
    EXPECT_EQUAL(attribute_of(device, CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE), 1);

    CUdeviceptr base = 0;
    size_t size = 0;
    OK(cuMemGetAddressRange(&base, &size, (CUdeviceptr)(device + 500)));
    EXPECT(base == (CUdeviceptr)device && size == 1000);
    CUipcMemHandle handle;
    EXPECT(cuIpcGetMemHandle(&handle, (CUdeviceptr)managed) != CUDA_SUCCESS);
    OK(cudaFree(device));
    OK(cudaFree(managed));
    OK(cudaFreeHost(pinned));
}

TEST(an_unknown_pointer_fails_one_query_and_gets_defaults_from_the_other)
{
    unsigned type = 99;
    CUcontext context = (CUcontext)&type;
    OK(cudaFree(NULL));
    EXPECT_EQUAL(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)&type),
                 CUDA_ERROR_INVALID_VALUE);
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_CONTEXT};
    OK(cuPointerGetAttributes(2, asked, (void *[]){&type, &context}, (CUdeviceptr)&type));
    EXPECT(type == 0 && context == NULL);
}

TEST(an_unknown_pointer_is_its_own_host_pointer_and_has_no_range)
{
    void *host = NULL;
    size_t size = 99;
    unsigned access = 99;
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_HOST_POINTER,
                                   CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                                   CU_POINTER_ATTRIBUTE_ACCESS_FLAGS};
    OK(cudaFree(NULL));
    OK(cuPointerGetAttributes(3, asked, (void *[]){&host, &size, &access}, (CUdeviceptr)&size));
    EXPECT(host == &size);
    EXPECT_EQUAL(size, 99);
    EXPECT_EQUAL(access, CU_POINTER_ATTRIBUTE_ACCESS_FLAG_NONE);
}

FRESH_TEST(a_pointer_tells_its_block_its_access_and_whether_copies_are_synchronous)
{
    void *memory[3] = {device_memory(1000, 0)};
    OK(cudaMallocManaged(&memory[1], 1000, cudaMemAttachGlobal));
    OK(cudaMallocHost(&memory[2], 1000));
    for (int i = 0; i < 3; i++) {
        char *inside = (char *)memory[i] + 8;
        EXPECT_EQUAL(attribute_of(inside, CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR), memory[i]);
        EXPECT_EQUAL(attribute_of(inside, CU_POINTER_ATTRIBUTE_MAPPING_SIZE), 2 << 20);
        EXPECT(attribute_of(inside, CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID) != 0);
        EXPECT_EQUAL(attribute_of(inside, CU_POINTER_ATTRIBUTE_ACCESS_FLAGS),
                     CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE);
        EXPECT_EQUAL(attribute_of(inside, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS), i == 1);
    }
}

TEST(a_new_allocation_has_a_new_id_and_a_new_handle)
{
    cudaIpcMemHandle_t handles[3];
    char *memory = device_memory(4 << 20, 0);
    unsigned long long id = attribute_of(memory, CU_POINTER_ATTRIBUTE_BUFFER_ID);
    OK(cudaIpcGetMemHandle(&handles[0], memory));
    OK(cudaIpcGetMemHandle(&handles[1], memory));
    OK(cudaFree(memory));
    memory = device_memory(4 << 20, 0);
    OK(cudaIpcGetMemHandle(&handles[2], memory));
    EXPECT(attribute_of(memory, CU_POINTER_ATTRIBUTE_BUFFER_ID) != id);
    EXPECT(memcmp(&handles[0], &handles[1], sizeof *handles) == 0);
    EXPECT(memcmp(&handles[0], &handles[2], sizeof *handles) != 0);
    OK(cudaFree(memory));
}

TEST(bad_sizes_and_pointers_are_refused)
{
    char *device = device_memory(1024, 0);
    char host[2048] = "";
    CUdeviceptr pointer;
    EXPECT_EQUAL(cuMemAlloc(&pointer, 0), CUDA_ERROR_INVALID_VALUE);
    EXPECT_EQUAL(cuMemAlloc(&pointer, (size_t)1 << 45), CUDA_ERROR_OUT_OF_MEMORY);
    EXPECT_EQUAL(cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice),
                 cudaErrorInvalidValue);
    EXPECT_EQUAL(cudaMemcpy(host, device + 1000, 100, cudaMemcpyDeviceToHost),
                 cudaErrorInvalidValue);
    EXPECT_EQUAL(cudaFree(device + 256), cudaErrorInvalidValue);
    EXPECT_EQUAL(cudaGetLastError(), cudaErrorInvalidValue);
    OK(cudaGetLastError());
    OK(cudaFree(device));
}

TEST(host_memory_is_registered_once)
{
    char *memory = aligned_alloc(65536, 65536);
    OK(cudaHostRegister(memory, 65536, cudaHostRegisterDefault));
    EXPECT_EQUAL(type_of(memory + 5), cudaMemoryTypeHost);
    EXPECT_EQUAL(cuMemHostRegister(memory + 4096, 4096, 0),
                 CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
    OK(cudaHostUnregister(memory));
    EXPECT_EQUAL(cuMemHostUnregister(memory), CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
    EXPECT_EQUAL(type_of(memory), cudaMemoryTypeUnregistered);
    free(memory);
}

TEST(pool_memory_has_a_pool_no_context_and_no_ipc_handle)
{
    void *memory = NULL;
    CUipcMemHandle handle;
    OK(cudaMallocAsync(&memory, 1000, NULL));
    OK(cudaStreamSynchronize(NULL));
    EXPECT_EQUAL(type_of(memory), cudaMemoryTypeDevice);
    EXPECT(attribute_of(memory, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE) != 0);
    EXPECT_EQUAL(attribute_of(memory, CU_POINTER_ATTRIBUTE_CONTEXT), 0);
    EXPECT(cuIpcGetMemHandle(&handle, (CUdeviceptr)memory) != CUDA_SUCCESS);
    OK(cudaFreeAsync(memory, NULL));
}

TEST(mapped_memory_outlives_its_handle_and_gives_it_back)
{
    CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                      .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
    CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle handle = 0;
    CUmemGenericAllocationHandle retained = 0;
    CUdeviceptr address = 0;
    size_t size = 0;
    char *ordinary = device_memory(16, 0);
    OK(cuMemGetAllocationGranularity(&size, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    OK(cuMemCreate(&handle, size, &properties, 0));
    OK(cuMemAddressReserve(&address, size, 0, 0, 0));
    OK(cuMemMap(address, size, 0, handle, 0));
    OK(cuMemSetAccess(address, size, &access, 1));
    OK(cuMemRetainAllocationHandle(&retained, (void *)(address + 100)));
    EXPECT(retained == handle);
    OK(cuMemRelease(retained));
    OK(cuMemRelease(handle));
    EXPECT(cuMemRetainAllocationHandle(&retained, ordinary) != CUDA_SUCCESS);
    OK(cuMemsetD8(address, 9, size));
    EXPECT_EQUAL(device_byte((void *)(address + size - 1)), 9);
    OK(cuMemUnmap(address, size));
    OK(cuMemAddressFree(address, size));
    OK(cudaFree(ordinary));
}

FRESH_TEST(allocations_of_up_to_one_mebibyte_share_a_block)
{
    enum { MIB = 1 << 20 };
    char *first = device_memory(MIB, 0);
    char *second = device_memory(MIB, 0);
    EXPECT_EQUAL((size_t)first % (2 * MIB), 0);
    EXPECT(second == first + MIB);
    EXPECT_EQUAL((size_t)device_memory(MIB + 1, 0) % (2 * MIB), 0);
    EXPECT_EQUAL((size_t)device_memory(MIB + 1, 0) % (2 * MIB), 0);
}

FRESH_TEST(the_first_small_allocation_uses_up_a_whole_block)
{
    OK(cudaSetDevice(0));
    size_t before = free_device_bytes();
    device_memory(100, 1);
    EXPECT_EQUAL(before - free_device_bytes(), 2 << 20);
}

TEST(live_allocations_never_overlap)
{
    enum { SLOTS = 24 };
    char *memory[SLOTS] = {0};
    size_t size[SLOTS] = {0};
    for (int step = 0; step < 600; step++) {
        unsigned slot = random_below(SLOTS);
        if (memory[slot]) {
            EXPECT_EQUAL(device_byte(memory[slot]), slot);
            EXPECT_EQUAL(device_byte(memory[slot] + size[slot] - 1), slot);
        }
        OK(cudaFree(memory[slot]));
        size[slot] = 1 + random_below(step % 4 ? 40000 : 3 << 20);
        memory[slot] = device_memory(size[slot], (int)slot);
    }
    for (int slot = 0; slot < SLOTS; slot++)
        OK(cudaFree(memory[slot]));
}
