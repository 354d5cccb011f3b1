// A factor of 16 rows is widened from bytes.
// expect: triton <3.9 wrong-result
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 0]]>
#l2 = #lane.layout<lane = [[0, 1], [1, 0], [2, 0], [0, 0], [0, 0]]>
#l3 = #lane.layout<lane = [[1, 0], [0, 1], [0, 2], [0, 0], [0, 0]]>
#l4 = #lane.layout<lane = [[0, 0, 1], [0, 1, 0], [0, 2, 0], [1, 0, 0], [0, 0, 0]]>
#l5 = #lane.layout<lane = [[1, 0], [2, 0], [4, 0], [8, 0], [0, 0]]>
lane.program version 2 sm_80 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 5 : tensor<1x1xf32, #l>
    %1 = lane.load range(1, 99) seed 2 : tensor<1x16xf16, #l1>
    %2 = lane.load range(1, 99) seed 4 : tensor<4x2xi8, #l2>
    %3 = arith.uitofp %2 : tensor<4x2xi8, #l2> to tensor<4x2xf16, #l2>
    %4 = lane.transpose %3 order [1, 0] : tensor<4x2xf16, #l2>
    %5 = lane.load range(1, 99) seed 3 : tensor<2x4xf16, #l3>
    %6 = lane.join %4, %5 : tensor<2x4xf16, #l3> to tensor<2x4x2xf16, #l4>
    %7 = lane.reshape %6 : tensor<2x4x2xf16, #l4> to tensor<16x1xf16, #l5>
    %8 = lane.dot %1, %7 plus %0 : tensor<1x16xf16, #l1>, tensor<16x1xf16, #l5> to tensor<1x1xf32, #l>
    lane.store %8 : tensor<1x1xf32, #l>
    return
  }
}
