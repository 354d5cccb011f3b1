// Fails with --inject tail-without-warp-barriers.
// expect: reference pass
// expect: * pass|refused
#l = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xi16, #l>
    %1 = lane.reduce addi %0 axis 0 allreduce : tensor<2xi16, #l>
    lane.store %1 : tensor<i16>
    return
  }
}
