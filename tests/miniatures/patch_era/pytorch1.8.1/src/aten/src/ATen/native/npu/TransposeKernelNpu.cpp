namespace at {
namespace native {
int npu_transpose(int self,
                  int axes) {
  return self + axes;
}
}
}
