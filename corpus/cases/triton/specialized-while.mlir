// A product stands in a while loop within a specialised loop.
// expect: triton <3.7 compile-crash
// expect-signature: compile-crash in tritongpu-coalesce: Assertion `idx < size()' failed
// expect: triton <3.8 compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: Assertion `detail::isPresent(Val) && "dyn_cast on a non-existent value"' failed
// expect: triton <3.9 pass
// expect: triton compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: Assertion `isa<>(Val) && "cast<>() argument of incompatible type!"' failed
// expect: * pass|refused
#l = #lane.layout<register = [[16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l1 = #lane.layout<register = [[8, 0], [16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [1, 0]], warp = [[2, 0], [4, 0]]>
#l2 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l3 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 0], [0, 0]], warp = [[0, 0], [0, 0]]>
lane.program version 2 sm_100 warps 4 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32  : i32 {
      %c0_i32_0 = arith.constant 0 : i32
      %c1_i32_1 = arith.constant 1 : i32
      %c0_i32_2 = arith.constant 0 : i32
      scf.for %arg1 = %c0_i32_0 to %c0_i32_2 step %c1_i32_1  : i32 {
        %0 = lane.load range(1, 99) seed 3 : tensor<64x8xf32, #l>
        %1 = lane.load range(1, 99) seed 4 : tensor<64x16xf32, #l1>
        %2 = lane.load range(1, 99) seed 1 : tensor<16x8xf32, #l2>
        %3 = lane.dot %1, %2 plus %0 : tensor<64x16xf32, #l1>, tensor<16x8xf32, #l2> to tensor<64x8xf32, #l>
        lane.store %3 : tensor<64x8xf32, #l>
        %c0_i32_3 = arith.constant 0 : i32
        %c0_i32_4 = arith.constant 0 : i32
        %offsets, %mask = lane.window at[%c0_i32_4, %c0_i32_3] of [375, 6] : tensor<1x8xi32, #l3>
        %cst = arith.constant dense<0.000000e+00> : tensor<1x8xf16, #l3>
        %4 = lane.load_at range(1, 99) seed 0 length 1 at %offsets if %mask else %cst : tensor<1x8xf16, #l3> at tensor<1x8xi32, #l3>
        lane.store %4 : tensor<1x8xf16, #l3>
      } {as_while}
    } {warp_specialize}
    return
  }
}
