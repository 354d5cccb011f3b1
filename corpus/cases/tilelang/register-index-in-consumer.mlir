// After a specialised loop, four threads index a fragment of 16 by 24 before its start.
// expect: tilelang bad-access
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
#l1 = #lane.layout<register = [[1, 0], [2, 0], [4, 0], [8, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]]>
lane.program version 2 sm_100 warps 1 ctas 1 ragged [24] {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c1_i32_0 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c1_i32_0 step %c1_i32  : i32 {
      %4 = lane.load range(1, 99) seed 1 : tensor<4xf32, #l>
      lane.store %4 : tensor<4xf32, #l>
    } {num_stages = 1 : i32}
    %0 = lane.load range(1, 99) seed 3 : tensor<16x32xf32, #l1>
    %1 = lane.load range(1, 99) seed 5 : tensor<16x32xi1, #l1>
    %2 = lane.load range(1, 99) seed 2 : tensor<16x32xf32, #l1>
    %3 = arith.select %1, %0, %2 : tensor<16x32xi1, #l1>, tensor<16x32xf32, #l1>
    lane.store %3 : tensor<16x32xf32, #l1>
    return
  }
}
