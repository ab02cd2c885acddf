/* The runtime's streams and events, which are the driver's. */
#include "runtime.h"

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned int flags)
{
    return THROUGH_DRIVER(cuStreamCreate(stream, flags));
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    return THROUGH_DRIVER(cuStreamCreate(stream, CU_STREAM_DEFAULT));
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return THROUGH_DRIVER(cuStreamDestroy(stream));
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return THROUGH_DRIVER(cuStreamSynchronize(stream));
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    return THROUGH_DRIVER(cuStreamQuery(stream));
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned int flags)
{
    return THROUGH_DRIVER(cuStreamWaitEvent(stream, event, flags));
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *argument)
{
    return THROUGH_DRIVER(cuLaunchHostFunc(stream, function, argument));
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned int flags)
{
    return THROUGH_DRIVER(cuEventCreate(event, flags));
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return THROUGH_DRIVER(cuEventCreate(event, CU_EVENT_DEFAULT));
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    return THROUGH_DRIVER(cuEventDestroy(event));
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    return THROUGH_DRIVER(cuEventRecord(event, stream));
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    return THROUGH_DRIVER(cuEventQuery(event));
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return THROUGH_DRIVER(cuEventSynchronize(event));
}
