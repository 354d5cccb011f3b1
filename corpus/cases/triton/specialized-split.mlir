// A specialised loop starts from the second result of a split.
// expect: triton <3.7 compile-error
// expect-signature: compile-error in tritongpu-automatic-warp-specialization: Failures have been detected while processing an MLIR pass pipeline
// expect: triton <3.8 compile-crash
// expect-signature: compile-crash in tritongpu-pipeline: Assertion `verify(moduleOp).succeeded()' failed
// expect: triton compile-error
// expect-signature: compile-error in tritongpu-automatic-warp-specialization: 'scf.for' op using value defined outside the region
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [0, 0], [0, 0], [0, 0], [0, 0]], warp = [[0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[0], [0], [0], [0], [0]], warp = [[0], [0]]>
#l2 = #lane.layout<register = [[16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l3 = #lane.layout<register = [[8, 0], [16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [1, 0]], warp = [[2, 0], [4, 0]]>
#l4 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
lane.program version 2 sm_100 warps 4 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 5 : tensor<1x2xf32, #l>
    %first, %second = lane.split %0 : tensor<1x2xf32, #l> to tensor<1xf32, #l1>
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    %1 = scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32 iter_args(%arg1 = %second) -> (tensor<1xf32, #l1>)  : i32 {
      %2 = lane.load range(1, 99) seed 4 : tensor<64x8xf32, #l2>
      %3 = lane.load range(1, 99) seed 3 : tensor<64x16xf32, #l3>
      %4 = lane.load range(1, 99) seed 1 : tensor<16x8xf32, #l4>
      %5 = lane.dot %3, %4 plus %2 : tensor<64x16xf32, #l3>, tensor<16x8xf32, #l4> to tensor<64x8xf32, #l2>
      lane.store %5 : tensor<64x8xf32, #l2>
      %c0_i32_0 = arith.constant 0 : i32
      %c64_i32 = arith.constant 64 : i32
      %6 = arith.muli %arg0, %c64_i32 : i32
      %offsets, %mask = lane.window at[%6, %c0_i32_0] of [328, 14] : tensor<64x8xi32, #l2>
      lane.store_at %2 to range(-91, -91) seed 0 length 2040 at %offsets if %mask : tensor<64x8xf32, #l2> at tensor<64x8xi32, #l2>
      %7 = lane.load range(1, 99) seed 2 : tensor<1xf32, #l1>
      scf.yield %7 : tensor<1xf32, #l1>
    } {warp_specialize}
    lane.store %1 : tensor<1xf32, #l1>
    return
  }
}
