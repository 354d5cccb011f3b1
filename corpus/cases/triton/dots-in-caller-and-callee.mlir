// A kernel and its callee both use tensor memory.
// expect: triton <3.8 pass
// expect: triton compile-crash
// expect-signature: compile-crash in convert-nv-gpu-to-llvm: Assertion `kernel == baseOp->getParentOfType<>() && "TODO: add support for function calls using tmem."' failed
// expect: * pass|refused
#l = #lane.layout<register = [[16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l1 = #lane.layout<register = [[8, 0], [16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [1, 0]], warp = [[2, 0], [4, 0]]>
#l2 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
lane.program version 2 sm_100 warps 4 ctas 1 attributes {route = "language"} {
  func.func private @f0() {
    %0 = lane.load range(1, 99) seed 3 : tensor<64x8xf32, #l>
    %1 = lane.load range(1, 99) seed 1 : tensor<64x16xf32, #l1>
    %2 = lane.load range(1, 99) seed 6 : tensor<16x8xf32, #l2>
    %3 = lane.dot %1, %2 plus %0 : tensor<64x16xf32, #l1>, tensor<16x8xf32, #l2> to tensor<64x8xf32, #l>
    lane.store %3 : tensor<64x8xf32, #l>
    return
  }
  func.func @main() {
    call @f0() : () -> ()
    %0 = lane.load range(1, 99) seed 2 : tensor<64x8xf32, #l>
    %1 = lane.load range(1, 99) seed 4 : tensor<64x16xf32, #l1>
    %2 = lane.load range(1, 99) seed 5 : tensor<16x8xf32, #l2>
    %3 = lane.dot %1, %2 plus %0 : tensor<64x16xf32, #l1>, tensor<16x8xf32, #l2> to tensor<64x8xf32, #l>
    lane.store %3 : tensor<64x8xf32, #l>
    return
  }
}
