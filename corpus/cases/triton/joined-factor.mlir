// A join makes a shallow factor out of bytes.
// expect: triton <3.8 wrong-result
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 0]]>
#l2 = #lane.layout<lane = [[0, 1], [0, 2], [1, 0], [0, 0], [0, 0]]>
#l3 = #lane.layout<lane = [[0, 0, 1], [0, 1, 0], [0, 2, 0], [1, 0, 0], [0, 0, 0]]>
#l4 = #lane.layout<lane = [[1, 0], [2, 0], [4, 0], [8, 0], [0, 0]]>
lane.program version 2 sm_80 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 3 : tensor<1x1xf32, #l>
    %1 = lane.load range(1, 99) seed 4 : tensor<1x16xf32, #l1>
    %2 = lane.load range(1, 99) seed 1 : tensor<2x4xi8, #l2>
    %3 = lane.join %2, %2 : tensor<2x4xi8, #l2> to tensor<2x4x2xi8, #l3>
    %4 = lane.reshape %3 : tensor<2x4x2xi8, #l3> to tensor<16x1xi8, #l4>
    %5 = arith.sitofp %4 : tensor<16x1xi8, #l4> to tensor<16x1xf32, #l4>
    %6 = lane.dot %1, %5 plus %0 : tensor<1x16xf32, #l1>, tensor<16x1xf32, #l4> to tensor<1x1xf32, #l>
    lane.store %6 : tensor<1x1xf32, #l>
    return
  }
}
