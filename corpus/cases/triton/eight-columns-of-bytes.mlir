// A right factor of 8-bit elements and eight columns has no layout for tcgen05.
// expect: triton <3.8 pass
// expect: triton compile-error
// expect-signature: compile-error in convert-triton-gpu-to-llvm: failed to find valid tcgenN.mma layout for operand B in shared memory '!ttg.memdesc<>' for MMAvN instruction shape [N, N]
// expect: * pass|refused
#l = #lane.layout<register = [[16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l1 = #lane.layout<register = [[4, 0], [8, 0], [16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]], warp = [[1, 0], [2, 0]]>
#l2 = #lane.layout<register = [[16, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
lane.program version 2 sm_100 warps 4 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<64x8xi32, #l>
    %1 = lane.load range(1, 99) seed 1 : tensor<64x32xi8, #l1>
    %2 = lane.load range(1, 99) seed 3 : tensor<32x8xi8, #l2>
    %3 = lane.dot %1, %2 plus %0 : tensor<64x32xi8, #l1>, tensor<32x8xi8, #l2> to tensor<64x8xi32, #l>
    lane.store %3 : tensor<64x8xi32, #l>
    return
  }
}
