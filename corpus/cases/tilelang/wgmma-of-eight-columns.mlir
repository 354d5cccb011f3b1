// A right factor of eight halves in a row, on sm_90.
// expect: tilelang compile-error
// expect-signature: compile-error in tl.LowerTileOp: AssertionError raised in compute_gmma_descriptor: WGMMA operand layout contiguity (k_major=True) disagrees with the row-major expectation (k_major=False for transposed=True); only row-major operand la
// expect: * pass|refused
#l = #lane.layout<register = [[16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l1 = #lane.layout<register = [[8, 0], [16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [1, 0]], warp = [[2, 0], [4, 0]]>
#l2 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
lane.program version 2 sm_90 warps 4 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 3 : tensor<64x8xf32, #l>
    %1 = lane.load range(1, 99) seed 2 : tensor<64x16xf16, #l1>
    %2 = lane.load range(1, 99) seed 1 : tensor<16x8xf16, #l2>
    %3 = lane.dot %1, %2 plus %0 : tensor<64x16xf16, #l1>, tensor<16x8xf16, #l2> to tensor<64x8xf32, #l>
    lane.store %3 : tensor<64x8xf32, #l>
    return
  }
}
