/* Tensors in fp32 and fp16, and the other arguments of operators. */
#include "tensors.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "rig.h"

Tensor *aclCreateTensor(const int64_t *sizes, uint64_t axes, aclDataType type, const int64_t *strides, int64_t offset,
                        aclFormat format, const int64_t *storage_sizes, uint64_t storage_axes, void *data) {
    Tensor *tensor = calloc(1, sizeof *tensor);
    *tensor = (Tensor){.axes = axes, .offset = offset, .type = type, .data = rig_device_memory(data, 1)};
    memcpy(tensor->sizes, sizes, axes * sizeof *sizes);
    memcpy(tensor->strides, strides, axes * sizeof *strides);
    return tensor;
}

Scalar *aclCreateScalar(void *value, aclDataType type) {
    Scalar *scalar = malloc(sizeof *scalar);
    scalar->value = type == ACL_DOUBLE ? *(double *)value : type == ACL_INT64 ? *(int64_t *)value : *(float *)value;
    return scalar;
}

Integers *aclCreateIntArray(const int64_t *values, uint64_t count) {
    Integers *integers = calloc(1, sizeof *integers);
    memcpy(integers->values, values, (integers->count = count) * sizeof *values);
    return integers;
}

Tensors *aclCreateTensorList(Tensor **items, uint64_t count) {
    Tensors *tensors = calloc(1, sizeof *tensors);
    memcpy(tensors->items, items, (tensors->count = count) * sizeof *items);
    return tensors;
}

int aclDestroyTensorList(Tensors *tensors) { return free(tensors), 0; }
int aclDestroyTensor(Tensor *tensor) { return free(tensor), 0; }
int aclDestroyScalar(Scalar *scalar) { return free(scalar), 0; }
int aclDestroyIntArray(Integers *integers) { return free(integers), 0; }

int64_t elements(const Tensor *tensor) {
    int64_t count = 1;
    for (int axis = 0; axis < tensor->axes; axis++) count *= tensor->sizes[axis];
    return count;
}

static int64_t position(const Tensor *tensor, const Tensor *like, int64_t index) {
    int64_t found = tensor->offset;
    for (int axis = tensor->axes - 1, other = like->axes - 1; axis >= 0; axis--, index /= like->sizes[other--])
        found += index % like->sizes[other] % tensor->sizes[axis] * tensor->strides[axis];
    return found;
}

static float from_half(uint16_t bits) {
    int exponent = bits >> 10 & 31;
    return (bits >> 15 ? -1 : 1) * (exponent ? ldexpf(1024 + (bits & 1023), exponent - 25) : ldexpf(bits & 1023, -24));
}

static uint16_t to_half(float value) {
    int exponent;
    frexpf(value, &exponent);
    if (exponent < -13 || value == 0) exponent = -13;
    return (value < 0) << 15 | (((exponent + 13) << 10) + (int)rintf(ldexpf(fabsf(value), 11 - exponent)));
}

float get(const Tensor *tensor, const Tensor *like, int64_t index) {
    int64_t at = position(tensor, like, index);
    return tensor->type == ACL_FLOAT16 ? from_half(((uint16_t *)tensor->data)[at]) : ((float *)tensor->data)[at];
}

void put(const Tensor *tensor, int64_t index, float value) {
    int64_t at = position(tensor, tensor, index);
    if (tensor->type == ACL_FLOAT16) ((uint16_t *)tensor->data)[at] = to_half(value);
    else ((float *)tensor->data)[at] = value;
}
