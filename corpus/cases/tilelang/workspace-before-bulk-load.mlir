// A bulk load overwrites the workspace of a reduction with no fence between the proxies.
// expect: tilelang race
// expect: * pass|refused
#l = #lane.layout<register = [[1, 0, 0], [2, 0, 0], [4, 0, 0]], lane = [[0, 0, 1], [0, 1, 0], [0, 2, 0], [0, 0, 0], [0, 0, 0]]>
#l1 = #lane.layout<lane = [[0, 1], [1, 0], [2, 0], [0, 0], [0, 0]]>
#l2 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<8x4x2xf32, #l>
    %1 = lane.reduce addf %0 axis 0 : tensor<8x4x2xf32, #l>
    lane.store %1 : tensor<4x2xf32, #l1>
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32  : i32 {
      %2 = lane.load range(1, 99) seed 2 : tensor<4x8xf32, #l2>
      lane.store %2 : tensor<4x8xf32, #l2>
    } {num_stages = 2 : i32}
    return
  }
}
