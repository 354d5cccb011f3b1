// A tile of four floats is written and read transposed under one guard, with no barrier between.
// expect: tilelang race
// expect: * pass|refused
#l = #lane.layout<register = [[1], [2]], lane = [[0], [0], [0], [0], [0]]>
#l1 = #lane.layout<lane = [[0, 1], [1, 0], [0, 0], [0, 0], [0, 0]]>
#l2 = #lane.layout<lane = [[1, 0], [0, 1], [0, 0], [0, 0], [0, 0]]>
lane.program version 2 sm_100 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<4xf32, #l>
    %1 = lane.scan addf %0 axis 0 : tensor<4xf32, #l>
    lane.store %1 : tensor<4xf32, #l>
    %2 = lane.load range(1, 99) seed 1 : tensor<2x2xf32, #l1>
    %3 = lane.transpose %2 order [1, 0] : tensor<2x2xf32, #l1>
    lane.store %3 : tensor<2x2xf32, #l2>
    return
  }
}
