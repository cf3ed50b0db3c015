/* A stand-in for libopapi: it really computes the operators that the probes use, and has no others.
 * Each operator is a pair: NAMEGetWorkspaceSize notes the arguments, and NAME runs it. */
#include <ctype.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "acl/acl_base.h"
#include "rig.h"

enum { MOST_AXES = 8, BAD_ARGUMENT = 161002 };
typedef struct { int axes; int64_t sizes[MOST_AXES], strides[MOST_AXES], offset; aclDataType type; char *data; } Tensor;
typedef struct { int count; int64_t values[MOST_AXES]; } Integers;
typedef struct { double value; } Scalar;
typedef struct Call { const char *name; void (*compute)(const struct Call *); Tensor a, b, out; double alpha; } Call;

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

int aclDestroyTensor(Tensor *tensor) { return free(tensor), 0; }
int aclDestroyScalar(Scalar *scalar) { return free(scalar), 0; }
int aclDestroyIntArray(Integers *integers) { return free(integers), 0; }

static int64_t elements(const Tensor *tensor) {
    int64_t count = 1;
    for (int axis = 0; axis < tensor->axes; axis++) count *= tensor->sizes[axis];
    return count;
}

/* The element with that index in row-major order. */
static float *at(const Tensor *tensor, int64_t index) {
    int64_t position = tensor->offset;
    for (int axis = tensor->axes; axis--; index /= tensor->sizes[axis])
        position += index % tensor->sizes[axis] * tensor->strides[axis];
    return (float *)tensor->data + position;
}

/* The cube unit keeps 11 bits of an fp32 mantissa. */
static float hf32(float value) {
    union { float value; uint32_t bits; } number = {value};
    number.bits = (number.bits + 0x800) & ~0xFFFu;
    return number.value;
}

static void add(const Call *call) {
    for (int64_t i = 0; i < elements(&call->out); i++) *at(&call->out, i) = *at(&call->a, i) + call->alpha * *at(&call->b, i);
}

static void matmul(const Call *call) {
    int64_t inner = call->a.sizes[1], columns = call->b.sizes[1];
    for (int64_t i = 0; i < elements(&call->out); i++) {
        float sum = 0;
        for (int64_t k = 0; k < inner; k++) sum += *at(&call->a, i / columns * inner + k) * *at(&call->b, k * columns + i % columns);
        *at(&call->out, i) = sum;
    }
}

static void convolve(const Call *call) {
    const int64_t *in = call->a.sizes, *kernel = call->b.sizes, *out = call->out.sizes;
    int64_t window = kernel[1] * kernel[2] * kernel[3];
    for (int64_t i = 0; i < elements(&call->out); i++) {
        int64_t x = i % out[3], y = i / out[3] % out[2], filter = i / out[3] / out[2] % out[1], n = i / out[3] / out[2] / out[1];
        float sum = 0;
        for (int64_t w = 0; w < window; w++) {
            int64_t dx = w % kernel[3], dy = w / kernel[3] % kernel[2], channel = w / kernel[3] / kernel[2];
            sum += hf32(*at(&call->a, ((n * in[1] + channel) * in[2] + y + dy) * in[3] + x + dx)) *
                   hf32(*at(&call->b, filter * window + w));
        }
        *at(&call->out, i) = sum;
    }
}

static int note(Call call, bool supported, uint64_t *workspace, Call **executor) {
    for (const Tensor *tensor = &call.a; tensor <= &call.out; tensor++) supported &= tensor->type == ACL_FLOAT && tensor->data;
    if (!supported) return rig_fail(BAD_ARGUMENT, "EZ1001: the rig has no %s for these arguments", call.name);
    *workspace = 0;
    *executor = memcpy(malloc(sizeof call), &call, sizeof call);
    return 0;
}

static bool all_equal(const Integers *integers, int64_t value) {
    for (int i = 0; i < integers->count; i++) if (integers->values[i] != value) return false;
    return true;
}

static bool has_kernels(void) {
    const char *soc = rig_soc(), *folder = "ascend910";
    char path[4096];
    if (!strncmp(soc, "Ascend310P", 10)) folder = "ascend310p";
    if (!strncmp(soc, "Ascend910_93", 12)) folder = "ascend910_93";
    if (!strncmp(soc, "Ascend910B", 10) && isdigit(soc[10])) folder = "ascend910b";
    snprintf(path, sizeof path, "%s/built-in/op_impl/ai_core/tbe/kernel/%s", getenv("ASCEND_OPP_PATH"), folder);
    return access(path, R_OK | X_OK) == 0;
}

static int launch(void *workspace, uint64_t size, Call *call, void *stream) {
    int device = rig_current_device();
    bool is_last = call->compute == convolve;
    if (device < 0) return rig_fail(107002, "The context is empty.");
    if (!has_kernels())
        return rig_fail(561000, "EZ9999: Inner Error!\n        Op %s does not has any binary.\n"
                                "        launch failed for %s, errno:561000.", call->name, call->name);
    if (is_last && rig_has_fault(device, "hang")) {
        signal(SIGTERM, SIG_IGN);
        for (;;) pause();
    }
    if (is_last && rig_has_fault(device, "crash")) raise(SIGSEGV);
    if (is_last && rig_has_fault(device, "fallback"))
        fputs("Warning: CAUTION: The operator 'aten::convolution' is not currently supported on the NPU backend and "
              "will fall back to run on the CPU.\n", stderr);
    call->compute(call);
    if (is_last && rig_has_fault(device, "wrong")) *at(&call->out, elements(&call->out) - 1) += 0.25f;
    free(call);
    return 0;
}

#define OPERATOR(name, ...) \
    int name(void *workspace, uint64_t size, Call *call, void *stream) { return launch(workspace, size, call, stream); } \
    int name##GetWorkspaceSize(__VA_ARGS__, uint64_t *workspace, Call **executor)

OPERATOR(aclnnAdd, Tensor *a, Tensor *b, Scalar *alpha, Tensor *out) {
    return note((Call){"Add", add, *a, *b, *out, alpha->value}, elements(a) == elements(b), workspace, executor);
}

/* torch_npu uses aclnnAdd only if this sibling is there too. */
OPERATOR(aclnnAdds, Tensor *a, Scalar *b, Scalar *alpha, Tensor *out) {
    return note((Call){"Adds"}, false, workspace, executor);
}

OPERATOR(aclnnMm, Tensor *a, Tensor *b, Tensor *out, int8_t precision) {
    return note((Call){"MatMul", matmul, *a, *b, *out}, a->axes == 2 && b->axes == 2, workspace, executor);
}

OPERATOR(aclnnConvolution, Tensor *image, Tensor *weights, Tensor *bias, Integers *stride, Integers *padding,
         Integers *dilation, bool transposed, Integers *output_padding, int64_t groups, Tensor *out, int8_t precision) {
    bool plain = !bias && !transposed && groups == 1 && all_equal(stride, 1) && all_equal(padding, 0) && all_equal(dilation, 1);
    return note((Call){"Conv2D", convolve, *image, *weights, *out}, plain && image->axes == 4, workspace, executor);
}

/* torch_npu copies to and from the host by itself, but only if this exists. */
OPERATOR(aclnnInplaceCopy, Tensor *target, Tensor *source) { return note((Call){"Copy"}, false, workspace, executor); }
