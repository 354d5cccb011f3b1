// An unrolled loop, whose end is an argument, accumulates sums of rows.
// expect: triton compile-crash
// expect-signature: compile-crash in tritongpu-optimize-thread-locality: Assertion `isa<>(accumOperand)' failed
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [4], [8], [16]]>
#l1 = #lane.layout<register = [[0, 1]], lane = [[1, 0], [2, 0], [4, 0], [8, 0], [16, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %cst = arith.constant dense<2.000000e+00> : tensor<32xf32, #l>
    %0 = lane.argument 3
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %1 = scf.for %arg0 = %c0_i32 to %0 step %c1_i32 iter_args(%arg1 = %cst) -> (tensor<32xf32, #l>)  : i32 {
      %2 = lane.load range(1, 99) seed 1 : tensor<32x2xf32, #l1>
      %3 = lane.reduce addf %2 axis 1 : tensor<32x2xf32, #l1>
      %4 = arith.maxnumf %3, %arg1 : tensor<32xf32, #l>
      scf.yield %4 : tensor<32xf32, #l>
    } {loop_unroll_factor = 2 : i32}
    lane.store %1 : tensor<32xf32, #l>
    return
  }
}
