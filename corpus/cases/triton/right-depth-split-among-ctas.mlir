// The right factor keeps a split among CTAs along its depth.
// expect: triton <3.8 refused
// expect: triton <3.9 compile-crash
// expect-signature: compile-crash in triton-nvidia-gpu-plan-cta: Assertion `!tiled && "CTA tiling is already determined"' failed
// expect: triton compile-error
// expect-signature: compile-error in tritongpu-accelerate-matmul: 'ttng.tc_genN_mma' op RHS CTASplit along K should be N, but got N
// expect: * pass|refused
#l = #lane.layout<register = [[16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [1, 0]], warp = [[2, 0], [4, 0]], block = [[8, 0]]>
#l1 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [1, 0]], warp = [[2, 0], [4, 0]], block = [[8, 0]]>
lane.program version 2 sm_100 warps 4 ctas 2 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<64x16xf32, #l>
    %1 = lane.load range(1, 99) seed 3 : tensor<16x16xf32, #l1>
    %2 = lane.dot %0, %1 plus %0 {input_precision = 2 : i32} : tensor<64x16xf32, #l>, tensor<16x16xf32, #l1> to tensor<64x16xf32, #l>
    lane.store %2 : tensor<64x16xf32, #l>
    return
  }
}
