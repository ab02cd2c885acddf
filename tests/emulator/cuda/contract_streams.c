/* Copies, streams and events. */
#include "cuda_test.h"

TEST(a_stream_keeps_its_order_and_an_event_marks_its_end)
{
    char *first = device_memory(4096, 1);
    char *second = device_memory(4096, 2);
    char *pinned = NULL;
    cudaStream_t stream;
    cudaEvent_t event;
    OK(cudaMallocHost((void **)&pinned, 4096));
    OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    OK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    OK(cudaEventQuery(event)); /* never recorded */
    OK(cudaMemsetAsync(first, 3, 4096, stream));
    OK(cudaMemcpyAsync(second, first, 4096, cudaMemcpyDefault, stream));
    OK(cudaMemcpyAsync(pinned, second, 4096, cudaMemcpyDefault, stream));
    OK(cudaEventRecord(event, stream));
    cudaError_t state;
    while ((state = cudaEventQuery(event)) == cudaErrorNotReady)
        continue;
    OK(state);
    EXPECT_EQUAL(pinned[4095], 3);
    OK(cudaEventDestroy(event));
    OK(cudaStreamDestroy(stream));
    OK(cudaFreeHost(pinned));
    OK(cudaFree(first));
    OK(cudaFree(second));
}

TEST(pageable_memory_is_free_again_when_an_asynchronous_copy_returns)
{
    char *device = device_memory(64, 0);
    char host[64];
    cudaStream_t stream;
    OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    memset(host, 5, sizeof host);
    OK(cudaMemcpyAsync(device, host, sizeof host, cudaMemcpyHostToDevice, stream));
    memset(host, 6, sizeof host);
    OK(cudaMemcpyAsync(host, device, sizeof host, cudaMemcpyDeviceToHost, stream));
    EXPECT_EQUAL(host[63], 5);
    OK(cudaStreamDestroy(stream));
    OK(cudaFree(device));
}

TEST(the_default_stream_waits_for_blocking_streams)
{
    char *device = device_memory(64, 0);
    cudaStream_t stream;
    OK(cudaStreamCreate(&stream));
    OK(cudaMemsetAsync(device, 7, 64, stream));
    EXPECT_EQUAL(device_byte(device), 7);
    OK(cudaStreamDestroy(stream));
    OK(cudaFree(device));
}

static void note_call(void *flag)
{
    *(volatile int *)flag = 1;
}

TEST(a_stream_can_wait_for_another_and_call_the_host)
{
    char *first = device_memory(64, 0);
    char *second = device_memory(64, 0);
    cudaStream_t streams[2];
    cudaEvent_t event;
    int called = 0;
    OK(cudaStreamCreateWithFlags(&streams[0], cudaStreamNonBlocking));
    OK(cudaStreamCreateWithFlags(&streams[1], cudaStreamNonBlocking));
    OK(cudaEventCreate(&event));
    OK(cudaMemsetAsync(first, 8, 64, streams[0]));
    OK(cudaEventRecord(event, streams[0]));
    OK(cudaStreamWaitEvent(streams[1], event, 0));
    OK(cudaMemcpyAsync(second, first, 64, cudaMemcpyDefault, streams[1]));
    OK(cudaLaunchHostFunc(streams[1], note_call, &called));
    OK(cudaStreamSynchronize(streams[1]));
    EXPECT(called);
    EXPECT_EQUAL(device_byte(second), 8);
    OK(cudaEventDestroy(event));
    OK(cudaStreamDestroy(streams[0]));
    OK(cudaStreamDestroy(streams[1]));
    OK(cudaFree(first));
    OK(cudaFree(second));
}
