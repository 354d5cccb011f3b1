// An index that runs backwards and is then divided is simplified wrongly.
// expect: tilelang bad-access
// expect: tvm wrong-result
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
#l1 = #lane.layout<lane = [[0, 1], [1, 0], [0, 0], [0, 0], [0, 0]]>
#l2 = #lane.layout<register = [[1], [2]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<2xf32, #l>
    %1 = lane.join %0, %0 : tensor<2xf32, #l> to tensor<2x2xf32, #l1>
    %2 = lane.reshape %1 : tensor<2x2xf32, #l1> to tensor<4xf32, #l2>
    %3 = lane.flip %2 axis 0 : tensor<4xf32, #l2>
    lane.store %3 : tensor<4xf32, #l2>
    return
  }
}
