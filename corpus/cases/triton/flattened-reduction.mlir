// A flattened nest whose inner loop accumulates a reduction.
// expect: triton <3.9 compile-crash
// expect-signature: compile-crash in tritongpu-fuse-nested-loops: Assertion `!NodePtr->isKnownSentinel()' failed
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32  : i32 {
      %cst = arith.constant dense<1.000000e+00> : tensor<f32>
      %c0_i32_0 = arith.constant 0 : i32
      %c1_i32_1 = arith.constant 1 : i32
      %c2_i32_2 = arith.constant 2 : i32
      %0 = scf.for %arg1 = %c0_i32_0 to %c2_i32_2 step %c1_i32_1 iter_args(%arg2 = %cst) -> (tensor<f32>)  : i32 {
        %1 = lane.splat %arg1 : tensor<2xi32, #l>
        %2 = arith.uitofp %1 : tensor<2xi32, #l> to tensor<2xf32, #l>
        %3 = lane.reduce addf %2 axis 0 : tensor<2xf32, #l>
        %4 = arith.addf %3, %arg2 : tensor<f32>
        scf.yield %4 : tensor<f32>
      }
      lane.store %0 : tensor<f32>
    } {flatten}
    return
  }
}
