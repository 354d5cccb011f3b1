// A load at offsets that hold a remainder is given a vector that its addresses are not aligned for.
// expect: triton <3.9 bad-access
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
#l1 = #lane.layout<register = [[8, 0]], lane = [[0, 1], [0, 2], [1, 0], [2, 0], [4, 0]]>
#l2 = #lane.layout<register = [[8]], lane = [[0], [0], [1], [2], [4]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.iota axis 0 : tensor<4xi32, #l>
    %1 = lane.broadcast %0 axis 0 : tensor<16x4xi32, #l1>
    %2 = lane.iota axis 0 : tensor<16xi32, #l2>
    %cst = arith.constant dense<2> : tensor<16xi32, #l2>
    %3 = arith.remui %2, %cst : tensor<16xi32, #l2>
    %cst_0 = arith.constant dense<14> : tensor<16xi32, #l2>
    %4 = arith.remsi %3, %cst_0 : tensor<16xi32, #l2>
    %5 = lane.broadcast %4 axis 1 : tensor<16x4xi32, #l1>
    %6 = arith.addi %5, %1 : tensor<16x4xi32, #l1>
    %7 = lane.load_at range(1, 99) seed 0 length 5 at %6 : tensor<16x4xf32, #l1> at tensor<16x4xi32, #l1>
    lane.store %7 : tensor<16x4xf32, #l1>
    return
  }
}
