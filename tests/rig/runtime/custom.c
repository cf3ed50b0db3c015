/* A stand-in for the kernels of MindIE-SD, in its libcust_opapi.so: SparseBlockEstimate keeps every block. */
#include <stdbool.h>
#include <stdlib.h>

#include "rig.h"
#include "tensors.h"

typedef struct { Tensor mask, counts; } Call;

int aclnnSparseBlockEstimateGetWorkspaceSize(Tensor *query, Tensor *key, Integers *lengths, Integers *key_lengths,
        char *layout, int64_t stride, int64_t block, int64_t heads, int64_t key_heads, double scale, double threshold,
        bool causal, bool sink, bool recent, double share, Tensor *mask, Tensor *counts, uint64_t *workspace, Call **call) {
    *workspace = 0;
    *call = malloc(sizeof **call);
    **call = (Call){*mask, *counts};
    return 0;
}

int aclnnSparseBlockEstimate(void *workspace, uint64_t size, Call *call, void *stream) {
    int64_t blocks = call->counts.sizes[2];
    for (int64_t i = 0; i < elements(&call->mask); i++) call->mask.data[i] = i % call->mask.sizes[3] < blocks;
    for (int64_t i = 0; i < elements(&call->counts); i++)
        ((int32_t *)call->counts.data)[i] = blocks - rig_has_fault(rig_current_device(), "wrong");
    free(call);
    return 0;
}
