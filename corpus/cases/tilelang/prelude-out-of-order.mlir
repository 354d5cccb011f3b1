// With an assumption before a specialised loop, a fragment is copied before it is loaded.
// expect: tilelang wrong-result
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 2 sm_100 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 3 : tensor<4xi32, #l>
    %c1_i32 = arith.constant 1 : i32
    %c1_i32_0 = arith.constant 1 : i32
    %1 = arith.cmpi sge, %c1_i32, %c1_i32_0 : i32
    lane.assume %1
    %c0_i32 = arith.constant 0 : i32
    %c1_i32_1 = arith.constant 1 : i32
    %c1_i32_2 = arith.constant 1 : i32
    %2:2 = scf.for %arg0 = %c0_i32 to %c1_i32_2 step %c1_i32_1 iter_args(%arg1 = %0, %arg2 = %0) -> (tensor<4xi32, #l>, tensor<4xi32, #l>)  : i32 {
      %3 = lane.load range(1, 99) seed 1 : tensor<4xi32, #l>
      %4 = arith.andi %arg1, %3 : tensor<4xi32, #l>
      scf.yield %4, %4 : tensor<4xi32, #l>, tensor<4xi32, #l>
    } {num_stages = 2 : i32}
    lane.store %2#1 : tensor<4xi32, #l>
    return
  }
}
