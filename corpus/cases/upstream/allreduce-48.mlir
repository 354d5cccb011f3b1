// TVM's all-reduce over 48 threads, no whole number of warps: the tree in shared memory, with its
// fold down to a power of two and its tail within one warp.
// expect: tvm race
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [4], [8], [16]], warp = [[32]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  func.func @main() {
    %x = lane.load range(1, 100) seed 1 : tensor<64xf32, #l>
    %sum = lane.reduce addf %x axis 0 first 48 allreduce : tensor<64xf32, #l>
    lane.store %sum : tensor<f32>
    return
  }
}
