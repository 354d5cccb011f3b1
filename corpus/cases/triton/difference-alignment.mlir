// A load at offsets that hold a descending range is given a vector that its addresses are not aligned for.
// expect: triton <3.7 bad-access
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]]>
#l1 = #lane.layout<register = [[1, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]]>
#l2 = #lane.layout<lane = [[1], [2], [4], [8], [16]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.iota axis 0 : tensor<2xi32, #l>
    %cst = arith.constant dense<10> : tensor<2xi32, #l>
    %1 = arith.subi %cst, %0 : tensor<2xi32, #l>
    %2 = lane.broadcast %1 axis 1 : tensor<2x32xi32, #l1>
    %3 = lane.iota axis 0 : tensor<32xi32, #l2>
    %cst_0 = arith.constant dense<0> : tensor<32xi32, #l2>
    %4 = arith.addi %cst_0, %3 : tensor<32xi32, #l2>
    %5 = lane.broadcast %4 axis 0 : tensor<2x32xi32, #l1>
    %cst_1 = arith.constant dense<0> : tensor<2x32xi32, #l1>
    %6 = arith.addi %cst_1, %2 : tensor<2x32xi32, #l1>
    %7 = arith.addi %5, %6 : tensor<2x32xi32, #l1>
    %8 = lane.load_at range(1, 99) seed 0 length 42 at %7 : tensor<2x32xf32, #l1> at tensor<2x32xi32, #l1>
    lane.store %8 : tensor<2x32xf32, #l1>
    return
  }
}
