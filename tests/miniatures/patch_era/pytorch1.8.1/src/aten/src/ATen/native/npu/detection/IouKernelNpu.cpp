namespace at {
namespace native {
int iou_npu(int boxes) { return boxes; }
}
}
