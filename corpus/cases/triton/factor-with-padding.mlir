// A pipelined factor comes from a masked load that does not fill with zeros.
// expect: triton <3.8 pass
// expect: triton race
// expect: * pass|refused
#l = #lane.layout<register = [[16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l1 = #lane.layout<register = [[2, 0], [4, 0], [8, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]], warp = [[0, 32], [1, 0]]>
#l2 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l3 = #lane.layout<register = [[0, 2], [0, 4], [0, 8]], lane = [[1, 0], [2, 0], [4, 0], [8, 0], [16, 0]], warp = [[32, 0], [0, 1]]>
lane.program version 2 sm_100 warps 4 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %0 = lane.load range(1, 99) seed 3 : tensor<64x8xf32, #l>
    %c0_i32_0 = arith.constant 0 : i32
    %c4_i32 = arith.constant 4 : i32
    %c1_i32 = arith.constant 1 : i32
    %1 = scf.for %arg0 = %c0_i32_0 to %c4_i32 step %c1_i32 iter_args(%arg1 = %0) -> (tensor<64x8xf32, #l>)  : i32 {
      %cst = arith.constant dense<0.000000e+00> : tensor<64x8xf32, #l>
      %c0_i32_1 = arith.constant 0 : i32
      %offsets, %mask = lane.window at[%c0_i32, %c0_i32_1] of [64, 64] : tensor<16x64xi32, #l1>
      %2 = lane.load range(1, 99) seed 4 : tensor<16x64xf32, #l1>
      %3 = lane.load_at range(1, 99) seed 0 length 1024 at %offsets if %mask else %2 : tensor<16x64xf32, #l1> at tensor<16x64xi32, #l1>
      %4 = lane.transpose %3 order [1, 0] : tensor<16x64xf32, #l1>
      %5 = lane.load range(1, 99) seed 2 : tensor<16x8xf32, #l2>
      %6 = lane.dot %4, %5 plus %cst : tensor<64x16xf32, #l3>, tensor<16x8xf32, #l2> to tensor<64x8xf32, #l>
      %7 = arith.addf %arg1, %6 : tensor<64x8xf32, #l>
      scf.yield %7 : tensor<64x8xf32, #l>
    }
    lane.store %1 : tensor<64x8xf32, #l>
    return
  }
}
