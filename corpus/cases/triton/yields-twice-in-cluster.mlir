// In a cluster, a loop yields one tensor twice, and two CTAs then store to the same elements.
// expect: triton <3.8 refused
// expect: triton <3.9 race
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<register = [[2, 0, 0], [4, 0, 0]], lane = [[0, 1, 0], [0, 2, 0], [0, 4, 0], [0, 8, 0], [0, 16, 0]], block = [[1, 0, 0]]>
#l1 = #lane.layout<register = [[2, 0, 0], [4, 0, 0]], lane = [[0, 0, 1], [0, 1, 0], [0, 2, 0], [0, 4, 0], [0, 8, 0]], block = [[1, 0, 0]]>
#l2 = #lane.layout<register = [[0, 0, 2], [0, 0, 4]], lane = [[1, 0, 0], [0, 1, 0], [0, 2, 0], [0, 4, 0], [0, 8, 0]], block = [[0, 0, 1]]>
#l3 = #lane.layout<register = [[2, 0], [4, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]], block = [[1, 0]]>
#l4 = #lane.layout<register = [[0, 0, 1]], lane = [[0, 1, 0], [0, 2, 0], [0, 4, 0], [1, 0, 0], [0, 0, 0]], block = [[0, 0, 0]]>
#l5 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [1, 0], [0, 0]], block = [[0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 2 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<8x32x1xf32, #l>
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    %1:2 = scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32 iter_args(%arg1 = %0, %arg2 = %0) -> (tensor<8x32x1xf32, #l>, tensor<8x32x1xf32, #l>)  : i32 {
      %5 = lane.load range(1, 99) seed 1 : tensor<8x16x2xf32, #l1>
      %6 = lane.transpose %5 order [2, 1, 0] : tensor<8x16x2xf32, #l1>
      lane.store %6 : tensor<2x16x8xf32, #l2>
      lane.store %arg2 : tensor<8x32x1xf32, #l>
      %7 = lane.load range(1, 99) seed 3 : tensor<8x32x1xf32, #l>
      scf.yield %7, %7 : tensor<8x32x1xf32, #l>, tensor<8x32x1xf32, #l>
    }
    lane.store %1#0 : tensor<8x32x1xf32, #l>
    %2 = lane.reduce addf %1#1 axis 2 : tensor<8x32x1xf32, #l>
    lane.store %2 : tensor<8x32xf32, #l3>
    %3 = lane.load range(1, 99) seed 4 : tensor<2x8x2xf32, #l4>
    %4 = lane.reduce addf %3 axis 2 : tensor<2x8x2xf32, #l4>
    lane.store %4 : tensor<2x8xf32, #l5>
    return
  }
}
