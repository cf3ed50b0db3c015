/* The arguments of an operator, as the stand-in keeps them. */
#pragma once
#include "acl/acl_base.h"

enum { MOST_AXES = 8, BAD_ARGUMENT = 161002 };
typedef struct { int axes; int64_t sizes[MOST_AXES], strides[MOST_AXES], offset; aclDataType type; char *data; } Tensor;
typedef struct { int count; Tensor *items[MOST_AXES]; } Tensors;
typedef struct { int count; int64_t values[MOST_AXES]; } Integers;
typedef struct { double value; } Scalar;

int64_t elements(const Tensor *tensor);
/* The element with that index in row-major order, of `tensor` broadcast to the shape of `like`. */
float get(const Tensor *tensor, const Tensor *like, int64_t index);
void put(const Tensor *tensor, int64_t index, float value);
