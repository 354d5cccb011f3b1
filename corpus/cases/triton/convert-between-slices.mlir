// In a cluster, a conversion between two slice layouts that hold the same elements.
// expect: triton <3.8 compile-crash
// expect-signature: compile-crash in convert-triton-gpu-to-llvm: LLVM ERROR: Layout conversion to be implemented
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<register = [[1, 0]], lane = [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]], block = [[0, 0]]>
#l1 = #lane.layout<lane = [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]], block = [[0, 0]]>
lane.program version 1 sm_90 warps 1 ctas 2 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2x1xf32, #l>
    %1 = lane.reduce addf %0 axis 0 : tensor<2x1xf32, #l>
    %2 = lane.broadcast %1 axis 1 : tensor<1x1xf32, #l1>
    lane.store %2 : tensor<1x1xf32, #l1>
    return
  }
}
