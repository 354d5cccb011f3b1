// The reshape of a factor moves to shared memory, with a layout that is not legal.
// expect: triton compile-crash
// expect-signature: compile-crash in tritongpu-optimize-dot-operands: LLVM ERROR: Illegal shared layout
// expect: * pass|refused
#l = #lane.layout<register = [[8, 0], [16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [1, 0]], warp = [[2, 0], [4, 0]]>
#l1 = #lane.layout<register = [[4, 0, 0], [8, 0, 0]], lane = [[0, 0, 1], [0, 1, 0], [0, 2, 0], [0, 4, 0], [0, 0, 0]], warp = [[1, 0, 0], [2, 0, 0]]>
#l2 = #lane.layout<register = [[4, 0], [8, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 0]], warp = [[1, 0], [2, 0]]>
lane.program version 2 sm_90 warps 4 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<64x16xf32, #l>
    %1 = lane.load range(1, 99) seed 4 : tensor<16x8x2xf32, #l1>
    %2 = lane.reshape %1 : tensor<16x8x2xf32, #l1> to tensor<16x16xf32, #l2>
    %3 = lane.dot %0, %2 plus %0 : tensor<64x16xf32, #l>, tensor<16x16xf32, #l2> to tensor<64x16xf32, #l>
    lane.store %3 : tensor<64x16xf32, #l>
    return
  }
}
