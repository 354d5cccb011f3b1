// A thread holds fewer than four bytes of a 4-bit factor.
// expect: triton <3.8 pass
// expect: triton compile-crash
// expect-signature: compile-crash in convert-triton-gpu-to-llvm: Assertion `xVals.size() % N == N' failed
// expect: * pass|refused
#l = #lane.layout<register = [[16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l1 = #lane.layout<register = [[4, 0], [8, 0], [16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]], warp = [[1, 0], [2, 0]]>
#l2 = #lane.layout<register = [[16, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l3 = #lane.layout<lane = [[0, 1], [1, 0], [2, 0], [4, 0], [8, 0]], warp = [[16, 0], [32, 0]]>
#l4 = #lane.layout<lane = [[0, 1], [1, 0], [2, 0], [4, 0], [0, 0]], warp = [[0, 0], [0, 0]]>
lane.program version 2 sm_100 warps 4 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<64x8xf32, #l>
    %1 = lane.load range(1, 99) seed 2 : tensor<64x32xi8, #l1>
    %2 = lane.load range(1, 99) seed 3 : tensor<32x8xi8, #l2>
    %3 = lane.load range(125, 127) seed 235 : tensor<64x2xi8, #l3>
    %4 = lane.load range(125, 127) seed 569 : tensor<8x2xi8, #l4>
    %5 = lane.dot %1 as e2m1, %2 as e2m1 plus %0 scaled %3, %4 : tensor<64x32xi8, #l1>, tensor<32x8xi8, #l2> to tensor<64x8xf32, #l> scaled tensor<64x2xi8, #l3>, tensor<8x2xi8, #l4>
    lane.store %5 : tensor<64x8xf32, #l>
    return
  }
}
