// A sum leaves a specialised loop, within the loop for cluster launch control.
// expect: triton <3.7 compile-error
// expect-signature: compile-error in tritongpu-automatic-warp-specialization: Failures have been detected while processing an MLIR pass pipeline
// expect: triton <3.8 compile-crash
// expect-signature: compile-crash in tritongpu-pipeline: Assertion `verify(moduleOp).succeeded()' failed
// expect: triton <3.9 pass
// expect: triton compile-error
// expect-signature: compile-error in tritongpu-automatic-warp-specialization: Failures have been detected while processing an MLIR pass pipeline
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]]>
#l1 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 0]]>
#l2 = #lane.layout<register = [[1, 0], [2, 0], [4, 0], [8, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]]>
#l3 = #lane.layout<lane = [[0, 1], [0, 2], [0, 0], [0, 0], [0, 0]]>
lane.program version 2 sm_100 warps 1 ctas 1 attributes {clc, route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<1x32xf32, #l>
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    %1 = scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32 iter_args(%arg1 = %0) -> (tensor<1x32xf32, #l>)  : i32 {
      %2 = lane.load range(1, 99) seed 3 : tensor<1x16xf32, #l1>
      %3 = lane.load range(1, 99) seed 5 : tensor<16x32xf32, #l2>
      %4 = lane.dot %2, %3 plus %arg1 : tensor<1x16xf32, #l1>, tensor<16x32xf32, #l2> to tensor<1x32xf32, #l>
      %5 = lane.load range(1, 99) seed 1 : tensor<1x4xf32, #l3>
      %c0_i32_0 = arith.constant 0 : i32
      %offsets, %mask = lane.window at[%arg0, %c0_i32_0] of [60, 16] : tensor<1x4xi32, #l3>
      lane.store_at %5 to range(-91, -91) seed 0 length 20 at %offsets if %mask : tensor<1x4xf32, #l3> at tensor<1x4xi32, #l3>
      scf.yield %4 : tensor<1x32xf32, #l>
    } {warp_specialize}
    lane.store %1 : tensor<1x32xf32, #l>
    return
  }
}
