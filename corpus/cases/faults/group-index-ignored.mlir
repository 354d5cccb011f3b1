// Fails with --inject group-index-ignored.
// expect: reference pass
// expect: * pass|refused
#l = #lane.layout<register = [[0, 1]], lane = [[1, 0], [0, 0], [0, 0], [0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2x2xf32, #l>
    %1 = lane.reduce addf %0 axis 1 allreduce : tensor<2x2xf32, #l>
    lane.store %1 : tensor<2xf32, #l1>
    return
  }
}
