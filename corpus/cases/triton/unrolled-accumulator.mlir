// After unrolling, a sum is added to an earlier addition, and not to the loop's own argument.
// expect: triton <3.9 compile-crash
// expect-signature: compile-crash in tritongpu-optimize-thread-locality: Assertion `isa<>(accumOperand)' failed
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
#l1 = #lane.layout<register = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16], [0, 32]], lane = [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %cst = arith.constant dense<1.000000e+00> : tensor<1xf32, #l>
    %c1_i32 = arith.constant 1 : i32
    %0 = lane.load range(1, 99) seed 2 : tensor<i32>
    %1 = lane.scalar %0 : tensor<i32>
    %c0_i32 = arith.constant 0 : i32
    %2 = scf.for %arg0 = %c0_i32 to %c1_i32 step %1 iter_args(%arg1 = %cst) -> (tensor<1xf32, #l>)  : i32 {
      %3 = lane.load range(1, 99) seed 3 : tensor<1x64xf32, #l1>
      %4 = lane.reduce addf %3 axis 1 : tensor<1x64xf32, #l1>
      %5 = arith.addf %4, %arg1 : tensor<1xf32, #l>
      scf.yield %5 : tensor<1xf32, #l>
    } {loop_unroll_factor = 3 : i32}
    lane.store %2 : tensor<1xf32, #l>
    return
  }
}
