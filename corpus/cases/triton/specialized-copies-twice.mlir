// Two nested loops that only copy both ask for warp specialisation.
// expect: triton <3.7 compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: Assertion `detail::isPresent(Val) && "dyn_cast on a non-existent value"' failed
// expect: triton compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: Assertion `hasWarpSpecializeTag(op)' failed
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 0]]>
lane.program version 2 sm_120 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32  : i32 {
      %c0_i32_0 = arith.constant 0 : i32
      %c1_i32_1 = arith.constant 1 : i32
      %c2_i32_2 = arith.constant 2 : i32
      scf.for %arg1 = %c0_i32_0 to %c2_i32_2 step %c1_i32_1  : i32 {
        %c0_i32_3 = arith.constant 0 : i32
        %c0_i32_4 = arith.constant 0 : i32
        %offsets, %mask = lane.window at[%c0_i32_3, %c0_i32_4] of [32, 67] : tensor<1x16xi32, #l>
        %cst = arith.constant dense<0> : tensor<1x16xi8, #l>
        %0 = lane.load_at range(1, 99) seed 0 length 16 at %offsets if %mask else %cst : tensor<1x16xi8, #l> at tensor<1x16xi32, #l>
        lane.store %0 : tensor<1x16xi8, #l>
      } {warp_specialize}
    } {warp_specialize}
    return
  }
}
