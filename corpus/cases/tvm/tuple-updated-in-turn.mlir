// After a shuffle, the index is chosen by a value that has already been updated.
// expect: tvm wrong-result
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [0, 2], [1, 0], [0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<2x4xf32, #l>
    %1 = lane.load range(1, 99) seed 1 : tensor<2x4xi32, #l>
    %2:2 = lane.reduce argmax %0, %1 axis 0 : tensor<2x4xf32, #l>, tensor<2x4xi32, #l>
    lane.store %2#1 : tensor<4xi32, #l1>
    return
  }
}
