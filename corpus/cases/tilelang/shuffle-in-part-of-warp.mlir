// A reduction that leaves a lane idle still shuffles with the full mask.
// expect: tilelang barrier-error
// expect: * pass|refused
#l = #lane.layout<register = [[0, 1]], lane = [[1, 0], [2, 0], [0, 0], [0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
#l2 = #lane.layout<register = [[1], [2]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_100 warps 1 ctas 1 ragged [3] {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<4x2xf32, #l>
    %1 = lane.reduce addf %0 axis 1 : tensor<4x2xf32, #l>
    lane.store %1 : tensor<4xf32, #l1>
    %2 = lane.load range(1, 99) seed 1 : tensor<4xi16, #l2>
    %3 = lane.reduce addi %2 axis 0 allreduce : tensor<4xi16, #l2>
    lane.store %3 : tensor<i16>
    return
  }
}
