// One loop has the product, and another the hint.
// expect: triton <3.8 pass
// expect: triton compile-crash
// expect-signature: compile-crash in nvgpu-warp-specialization: Assertion `isa<>(Val) && "cast<>() argument of incompatible type!"' failed
// expect: * pass|refused
#l = #lane.layout<register = [[16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l1 = #lane.layout<register = [[8, 0], [16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [1, 0]], warp = [[2, 0], [4, 0]]>
#l2 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
lane.program version 2 sm_90 warps 4 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32  : i32 {
      %0 = lane.load range(1, 99) seed 1 : tensor<64x8xf32, #l>
      %1 = lane.load range(1, 99) seed 2 : tensor<64x16xf32, #l1>
      %c0_i32_3 = arith.constant 0 : i32
      %c0_i32_4 = arith.constant 0 : i32
      %offsets, %mask = lane.window at[%c0_i32_3, %c0_i32_4] of [16, 96] : tensor<16x8xi32, #l2>
      %cst = arith.constant dense<0.000000e+00> : tensor<16x8xf32, #l2>
      %2 = lane.load_at range(1, 99) seed 0 length 1448 at %offsets if %mask else %cst : tensor<16x8xf32, #l2> at tensor<16x8xi32, #l2>
      %3 = lane.dot %1, %2 plus %0 : tensor<64x16xf32, #l1>, tensor<16x8xf32, #l2> to tensor<64x8xf32, #l>
      lane.store %3 : tensor<64x8xf32, #l>
    }
    %c0_i32_0 = arith.constant 0 : i32
    %c1_i32_1 = arith.constant 1 : i32
    %c2_i32_2 = arith.constant 2 : i32
    scf.for %arg0 = %c0_i32_0 to %c2_i32_2 step %c1_i32_1  : i32 {
      %0 = lane.load range(1, 99) seed 3 : tensor<f32>
      lane.store %0 : tensor<f32>
    } {warp_specialize}
    return
  }
}
