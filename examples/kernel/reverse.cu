// Reverses 64 numbers through shared memory. Without -DFIXED it has a race, which a GPU seldom shows.
extern "C" __global__ void reverse(int *out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x;
#ifdef FIXED
  __syncthreads();
#endif
  out[threadIdx.x] = tile[63 - threadIdx.x];
}
