// Fails with --inject product-depth-order.
// expect: reference pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 0]]>
#l2 = #lane.layout<lane = [[1, 0], [2, 0], [4, 0], [8, 0], [0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<1x1xf32, #l>
    %1 = lane.load range(1, 99) seed 4 : tensor<1x16xf16, #l1>
    %2 = lane.load range(1, 99) seed 1 : tensor<16x1xf16, #l2>
    %3 = lane.dot %1, %2 plus %0 : tensor<1x16xf16, #l1>, tensor<16x1xf16, #l2> to tensor<1x1xf32, #l>
    lane.store %3 : tensor<1x1xf32, #l>
    return
  }
}
