// The CTAs share out the low bit of a dimension, and the layout has a slice.
// expect: triton <3.7 compile-crash
// expect-signature: compile-crash in front-end: LLVM ERROR: Invalid basis N for in-dim 'N' and out-dim 'dimN'. Basis must be less than the out-dim size.
// expect: triton <3.8 compile-crash
// expect-signature: compile-crash in convert-triton-gpu-to-llvm: LLVM ERROR: Invalid basis N for in-dim 'N' and out-dim 'dimN'. Basis must be less than the out-dim size.
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<register = [[0, 1], [2, 0]], lane = [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]], block = [[1, 0]]>
#l1 = #lane.layout<register = [[2]], lane = [[0], [0], [0], [0], [0]], block = [[1]]>
lane.program version 1 sm_90 warps 1 ctas 2 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<4x2xf32, #l>
    %1 = lane.reduce addf %0 axis 1 : tensor<4x2xf32, #l>
    lane.store %1 : tensor<4xf32, #l1>
    return
  }
}
