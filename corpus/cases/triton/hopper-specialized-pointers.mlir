// A specialised loop multiplies what it loads through pointers.
// expect: triton <3.8 pass
// expect: triton compile-error
// expect-signature: compile-error in nvgpu-warp-specialization: Failures have been detected while processing an MLIR pass pipeline
// expect: * pass|refused
#l = #lane.layout<register = [[16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l1 = #lane.layout<register = [[8, 0], [16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [1, 0]], warp = [[2, 0], [4, 0]]>
#l2 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
lane.program version 2 sm_90 warps 4 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<64x8xf32, #l>
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    %1 = scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32 iter_args(%arg1 = %0) -> (tensor<64x8xf32, #l>)  : i32 {
      %2 = lane.load range(1, 99) seed 2 : tensor<64x16xf32, #l1>
      %3 = lane.load range(1, 99) seed 3 : tensor<16x8xf32, #l2>
      %4 = lane.dot %2, %3 plus %arg1 : tensor<64x16xf32, #l1>, tensor<16x8xf32, #l2> to tensor<64x8xf32, #l>
      scf.yield %4 : tensor<64x8xf32, #l>
    } {warp_specialize}
    lane.store %1 : tensor<64x8xf32, #l>
    return
  }
}
