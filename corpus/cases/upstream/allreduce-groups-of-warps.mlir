// TVM's all-reduce with two groups of two warps: each has its own staging slots and result.
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]], warp = [[0, 32], [1, 0]]>
#rows = #lane.layout<lane = [[0], [0], [0], [0], [0]], warp = [[0], [1]]>
lane.program version 1 sm_90 warps 4 ctas 1 {
  func.func @main() {
    %x = lane.load range(1, 100) seed 1 : tensor<2x64xf32, #l>
    %sum = lane.reduce addf %x axis 1 allreduce : tensor<2x64xf32, #l>
    lane.store %sum : tensor<2xf32, #rows>
    return
  }
}
