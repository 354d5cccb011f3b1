// The old values of an atomic, where the CTAs share out the low bit of the index.
// expect: triton <3.8 refused
// expect: triton <3.9 compile-crash
// expect-signature: compile-crash in convert-triton-gpu-to-llvm: LLVM ERROR: Invalid basis N for in-dim 'N' and out-dim 'dimN'. Basis must be less than the out-dim size.
// expect: triton compile-crash
// expect-signature: compile-crash in convert-triton-gpu-to-llvm: Assertion `succeeded(cgaLayout) && "layout must factor into CTA and CGA layouts"' failed
// expect: * pass|refused
#l = #lane.layout<register = [[2]], lane = [[0], [0], [0], [0], [0]], warp = [[0]], block = [[1]]>
lane.program version 2 sm_100 warps 2 ctas 2 attributes {route = "gluon"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<4xf32, #l>
    %1 = lane.load range(1, 99) seed 4 : tensor<4xi32, #l>
    %2 = lane.atomic addf relaxed %0 to range(-8, 8) seed 189 length 100 at %1 : tensor<4xf32, #l> at tensor<4xi32, #l> -> tensor<4xf32, #l>
    lane.store %2 : tensor<4xf32, #l>
    return
  }
}
