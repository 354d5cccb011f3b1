// A loop accumulates sums of rows, and its total has two uses.
// expect: triton <3.9 compile-crash
// expect-signature: compile-crash in tritongpu-optimize-thread-locality: Assertion `loopResult.hasOneUse()' failed
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<register = [[4]], lane = [[1], [2], [0], [0], [0]]>
#l1 = #lane.layout<register = [[0, 1], [0, 2], [0, 4], [4, 0]], lane = [[1, 0], [2, 0], [0, 0], [0, 0], [0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %cst = arith.constant dense<0.000000e+00> : tensor<8xf32, #l>
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    %0 = scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32 iter_args(%arg1 = %cst) -> (tensor<8xf32, #l>)  : i32 {
      %2 = lane.load range(1, 99) seed 2 : tensor<8x8xf32, #l1>
      %3 = lane.reduce addf %2 axis 1 : tensor<8x8xf32, #l1>
      %4 = arith.addf %arg1, %3 : tensor<8xf32, #l>
      scf.yield %4 : tensor<8xf32, #l>
    }
    %1 = math.absf %0 : tensor<8xf32, #l>
    lane.store %1 : tensor<8xf32, #l>
    lane.store %0 : tensor<8xf32, #l>
    return
  }
}
