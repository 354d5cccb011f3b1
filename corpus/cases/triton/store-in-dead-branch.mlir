// Unrolling leaves a store in a branch that is never taken, which the analysis of addresses skips.
// expect: triton <3.7 compile-crash
// expect-signature: compile-crash in tritongpu-coalesce: Assertion `idx < size()' failed
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c3_i32 = arith.constant 3 : i32
    %c1_i32 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c3_i32 step %c1_i32  : i32 {
      %0 = lane.load range(1, 99) seed 1 : tensor<1xf32, #l>
      %c0_i32_0 = arith.constant 0 : i32
      %1 = arith.cmpi sgt, %arg0, %c0_i32_0 : i32
      scf.if %1 {
        lane.store %0 : tensor<1xf32, #l>
      }
    } {loop_unroll_factor = 3 : i32}
    return
  }
}
