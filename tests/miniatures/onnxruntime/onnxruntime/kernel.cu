__global__ void Twice(float* values) { values[threadIdx.x] *= 2; }
