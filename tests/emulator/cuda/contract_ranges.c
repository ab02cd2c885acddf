/* Where a range of memory ends, for the queries and for copies. */
#include "cuda_test.h"

/* Two mappings that fill one reservation. */
static CUdeviceptr map_two(size_t *step)
{
    CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                      .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
    CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle handles[2] = {0};
    CUdeviceptr address = 0;
    OK(cudaSetDevice(0));
    OK(cuMemGetAllocationGranularity(step, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    OK(cuMemAddressReserve(&address, 2 * *step, 0, 0, 0));
    OK(cuMemCreate(&handles[0], *step, &properties, 0));
    OK(cuMemCreate(&handles[1], *step, &properties, 0));
    /* In reverse, so that neighbouring addresses are unlikely to be neighbouring memory. */
    for (size_t i = 0; i < 2; i++) {
        OK(cuMemMap(address + i * *step, *step, 0, handles[1 - i], 0));
        OK(cuMemRelease(handles[1 - i]));
    }
    OK(cuMemSetAccess(address, 2 * *step, &access, 1));
    return address;
}

static void unmap_two(CUdeviceptr address, size_t step)
{
    OK(cuMemUnmap(address, 2 * step));
    OK(cuMemAddressFree(address, 2 * step));
}

TEST(copies_and_fills_cross_from_one_mapping_into_the_next)
{
    size_t step = 0;
    CUdeviceptr address = map_two(&step);
    CUdeviceptr across = address + step - 100;
    unsigned char sent[200];
    unsigned char received[200] = {0};
    for (size_t i = 0; i < sizeof sent; i++)
        sent[i] = (unsigned char)i;
    OK(cuMemcpy(across, (CUdeviceptr)sent, sizeof sent));
    EXPECT_EQUAL(device_byte((void *)(address + step)), 100);
    OK(cuMemsetD8(across + 50, 7, 100));
    memset(sent + 50, 7, 100);
    OK(cuMemcpy((CUdeviceptr)received, across, sizeof received));
    EXPECT(memcmp(sent, received, sizeof sent) == 0);
    unmap_two(address, step);
}

TEST(one_query_gives_the_whole_range_and_the_others_one_mapping)
{
    size_t step = 0;
    size_t size = 0;
    CUdeviceptr base = 0;
    CUdeviceptr address = map_two(&step);
    const void *inside = (void *)(address + 8);
    EXPECT_EQUAL(attribute_of(inside, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR), address);
    EXPECT_EQUAL(attribute_of(inside, CU_POINTER_ATTRIBUTE_RANGE_SIZE), 2 * step);
    EXPECT_EQUAL(attribute_of(inside, CU_POINTER_ATTRIBUTE_MAPPING_SIZE), step);
    OK(cuMemGetAddressRange(&base, &size, address + step + 5));
    EXPECT(base == address + step && size == step);
    unmap_two(address, step);
}

TEST(pitched_memory_is_one_allocation_of_padded_rows)
{
    void *memory = NULL;
    CUdeviceptr base = 0;
    size_t pitch = 0;
    size_t size = 0;
    OK(cudaMallocPitch(&memory, &pitch, 1000, 10));
    EXPECT_EQUAL(pitch, 1024);
    OK(cuMemGetAddressRange(&base, &size, (CUdeviceptr)memory));
    EXPECT_EQUAL(size, 10240);
    OK(cudaFree(memory));
    OK(cuMemAllocPitch(&base, &pitch, 1000, 10, 4));
    EXPECT(pitch >= 1000);
    OK(cuMemFree(base));
}

TEST(a_copy_may_run_into_a_registered_range_but_not_out_of_it)
{
    CUdeviceptr device = (CUdeviceptr)device_memory(1000, 1);
    char *host = aligned_alloc(4096, 16384);
    OK(cuMemHostRegister(host + 100, 100, 0));
    EXPECT_EQUAL(cuMemcpy(device, (CUdeviceptr)(host + 150), 500), CUDA_ERROR_INVALID_VALUE);
    EXPECT_EQUAL(cuMemcpy((CUdeviceptr)(host + 150), device, 500), CUDA_ERROR_INVALID_VALUE);
    OK(cuMemcpy(device, (CUdeviceptr)(host + 50), 100));
    OK(cuMemHostUnregister(host + 100));
    OK(cuMemFree(device));
    free(host);
}
