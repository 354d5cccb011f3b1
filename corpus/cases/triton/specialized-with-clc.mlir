// The loop for cluster launch control lies outside the specialised one.
// expect: triton <3.7 compile-error
// expect-signature: compile-error in tritongpu-automatic-warp-specialization: Failures have been detected while processing an MLIR pass pipeline
// expect: triton <3.8 compile-error
// expect-signature: compile-error in canonicalize: 'tt.load' op does not have expected attribute ttg.partition which is expected for ops whose parent has partitions
// expect: triton <3.9 compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: Assertion `op->hasAttr(kPartitionOutputsAttrName)' failed
// expect: triton compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: Assertion `op' failed
// expect: * pass|refused
#l = #lane.layout<register = [[16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l1 = #lane.layout<register = [[8, 0], [16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [1, 0]], warp = [[2, 0], [4, 0]]>
#l2 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
lane.program version 2 sm_100 warps 4 ctas 1 attributes {clc, route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<i32>
    %1 = lane.scalar %0 : tensor<i32>
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %1 step %c1_i32  : i32 {
      %cst = arith.constant dense<0.000000e+00> : tensor<64x8xf32, #l>
      %c0_i32_0 = arith.constant 0 : i32
      %c1_i32_1 = arith.constant 1 : i32
      %c2_i32 = arith.constant 2 : i32
      %2 = scf.for %arg1 = %c0_i32_0 to %c2_i32 step %c1_i32_1 iter_args(%arg2 = %cst) -> (tensor<64x8xf32, #l>)  : i32 {
        %3 = lane.load range(1, 99) seed 4 : tensor<64x16xf32, #l1>
        %4 = lane.load range(1, 99) seed 2 : tensor<16x8xf32, #l2>
        %5 = lane.dot %3, %4 plus %arg2 : tensor<64x16xf32, #l1>, tensor<16x8xf32, #l2> to tensor<64x8xf32, #l>
        scf.yield %5 : tensor<64x8xf32, #l>
      }
      lane.store %2 : tensor<64x8xf32, #l>
    } {warp_specialize}
    return
  }
}
