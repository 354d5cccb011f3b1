// An assumption stands before a specialised loop.
// expect: triton <3.8 pass
// expect: triton compile-crash
// expect-signature: compile-crash in nvgpu-warp-specialization: LLVM ERROR: operation destroyed but still has uses
// expect: * pass|refused
#l = #lane.layout<register = [[16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l1 = #lane.layout<register = [[8, 0], [16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [1, 0]], warp = [[2, 0], [4, 0]]>
#l2 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
lane.program version 2 sm_90 warps 4 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.argument 1
    %c1_i32 = arith.constant 1 : i32
    %1 = arith.cmpi sge, %0, %c1_i32 : i32
    lane.assume %1
    %c0_i32 = arith.constant 0 : i32
    %c1_i32_0 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32_0  : i32 {
      %2 = lane.load range(1, 99) seed 4 : tensor<64x8xf32, #l>
      %3 = lane.load range(1, 99) seed 3 : tensor<64x16xf32, #l1>
      %4 = lane.load range(1, 99) seed 1 : tensor<16x8xf32, #l2>
      %5 = lane.dot %3, %4 plus %2 : tensor<64x16xf32, #l1>, tensor<16x8xf32, #l2> to tensor<64x8xf32, #l>
      lane.store %5 : tensor<64x8xf32, #l>
    } {warp_specialize}
    return
  }
}
