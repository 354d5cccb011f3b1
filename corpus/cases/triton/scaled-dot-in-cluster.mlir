// The CTAs share out a 4-bit factor in one way, and its widened form in another.
// expect: triton <3.8 refused
// expect: triton compile-error
// expect-signature: compile-error in tritongpu-accelerate-matmul: Src and Dst encodings are not compatible:
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]], warp = [[0, 0]], block = [[0, 0]]>
#l1 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]], warp = [[0, 32]], block = [[0, 0]]>
#l2 = #lane.layout<lane = [[1, 0], [2, 0], [4, 0], [8, 0], [16, 0]], warp = [[32, 0]], block = [[0, 0]]>
#l3 = #lane.layout<lane = [[0, 1], [0, 2], [0, 0], [0, 0], [0, 0]], warp = [[0, 0]], block = [[0, 0]]>
lane.program version 2 sm_90 warps 2 ctas 2 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 3 : tensor<1x1xf32, #l>
    %1 = lane.load range(1, 99) seed 1 : tensor<1x64xi8, #l1>
    %2 = lane.load range(1, 99) seed 4 : tensor<64x1xi8, #l2>
    %3 = lane.load range(125, 127) seed 746 : tensor<1x4xi8, #l3>
    %4 = lane.dot %1 as e2m1, %2 as e2m1 plus %0 scaled %3, %3 : tensor<1x64xi8, #l1>, tensor<64x1xi8, #l2> to tensor<1x1xf32, #l> scaled tensor<1x4xi8, #l3>, tensor<1x4xi8, #l3>
    lane.store %4 : tensor<1x1xf32, #l>
    return
  }
}
