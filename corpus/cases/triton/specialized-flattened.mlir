// A specialised loop is flattened into the loop around it.
// expect: triton <3.7 compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: no partition UNREACHABLE executed
// expect: triton <3.8 compile-error
// expect-signature: compile-error in tritongpu-optimize-partition-warps: Failures have been detected while processing an MLIR pass pipeline
// expect: triton compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: Assertion `firstOp && lastOp' failed
// expect: * pass|refused
#l = #lane.layout<register = [[16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l1 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 0], [0, 0]], warp = [[0, 0], [0, 0]]>
#l2 = #lane.layout<register = [[8, 0], [16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [1, 0]], warp = [[2, 0], [4, 0]]>
#l3 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
lane.program version 2 sm_100 warps 4 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32  : i32 {
      %0 = lane.load range(1, 99) seed 3 : tensor<64x8xf32, #l>
      %c0_i32_0 = arith.constant 0 : i32
      %c1_i32_1 = arith.constant 1 : i32
      %c2_i32_2 = arith.constant 2 : i32
      %1 = scf.for %arg1 = %c0_i32_0 to %c2_i32_2 step %c1_i32_1 iter_args(%arg2 = %0) -> (tensor<64x8xf32, #l>)  : i32 {
        %c0_i32_3 = arith.constant 0 : i32
        %c0_i32_4 = arith.constant 0 : i32
        %offsets, %mask = lane.window at[%c0_i32_4, %c0_i32_3] of [64, 7] : tensor<1x8xi32, #l1>
        %cst = arith.constant dense<0.000000e+00> : tensor<1x8xf16, #l1>
        %2 = lane.load_at range(1, 99) seed 0 length 7 at %offsets if %mask else %cst : tensor<1x8xf16, #l1> at tensor<1x8xi32, #l1>
        lane.store %2 : tensor<1x8xf16, #l1>
        %3 = lane.load range(1, 99) seed 4 : tensor<64x16xf32, #l2>
        %4 = lane.load range(1, 99) seed 1 : tensor<16x8xf32, #l3>
        %5 = lane.dot %3, %4 plus %arg2 : tensor<64x16xf32, #l2>, tensor<16x8xf32, #l3> to tensor<64x8xf32, #l>
        scf.yield %5 : tensor<64x8xf32, #l>
      } {warp_specialize}
      lane.store %1 : tensor<64x8xf32, #l>
    } {flatten}
    return
  }
}
