// A thread holds fewer than four bytes of a 4-bit factor.
// expect: triton <3.8 compile-crash
// expect-signature: compile-crash in convert-triton-amdgpu-to-llvm: LLVM ERROR: Unsupported DotScaleOp found when converting TritonGPU to LLVM.
// expect: triton compile-crash
// expect-signature: compile-crash in convert-triton-amdgpu-to-llvm: Assertion `inputVals.size() % N == N' failed
// expect: * pass|refused
#l = #lane.layout<register = [[8, 0], [16, 0], [32, 0]], lane = [[0, 1], [0, 2], [1, 0], [2, 0], [4, 0]]>
#l1 = #lane.layout<register = [[1, 0], [2, 0], [4, 0], [8, 0], [16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]]>
#l2 = #lane.layout<register = [[8, 0], [16, 0]], lane = [[0, 1], [0, 2], [1, 0], [2, 0], [4, 0]]>
#l3 = #lane.layout<register = [[16, 0], [32, 0]], lane = [[0, 1], [1, 0], [2, 0], [4, 0], [8, 0]]>
#l4 = #lane.layout<lane = [[0, 1], [1, 0], [2, 0], [0, 0], [0, 0]]>
lane.program version 2 gfx942 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<64x4xf32, #l>
    %1 = lane.load range(1, 99) seed 3 : tensor<64x32xi8, #l1>
    %2 = lane.load range(1, 99) seed 1 : tensor<32x4xi8, #l2>
    %3 = lane.load range(125, 127) seed 81 : tensor<64x2xi8, #l3>
    %4 = lane.load range(125, 127) seed 514 : tensor<4x2xi8, #l4>
    %5 = lane.dot %1 as e2m1, %2 as e2m1 plus %0 scaled %3, %4 : tensor<64x32xi8, #l1>, tensor<32x4xi8, #l2> to tensor<64x4xf32, #l> scaled tensor<64x2xi8, #l3>, tensor<4x2xi8, #l4>
    lane.store %5 : tensor<64x4xf32, #l>
    return
  }
}
