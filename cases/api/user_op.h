/* The user-defined operations. They copy through the GPU's runtime, so they take any pointer. */
#pragma once

#include "call.h"

enum { GOT_DEVICE_POINTER = 1, GOT_HOST_POINTER = 2 };

/* Sets c->op if the case has such an operation. It is freed with the round. */
void create_user_op(struct call *c);
/* The kinds of pointer that it has got on this rank. */
unsigned user_op_pointers(void);
