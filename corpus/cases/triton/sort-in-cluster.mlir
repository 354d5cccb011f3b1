// tl.sort of four elements, with four CTAs.
// expect: triton <3.8 refused
// expect: triton <3.9 compile-error
// expect-signature: compile-error in triton-nvidia-gpu-plan-cta: Result has an invalid layout: #ttg.blocked<>.
// expect: triton compile-crash
// expect-signature: compile-crash in convert-triton-gpu-to-llvm: Assertion `!isExpensiveView(op.getSrc().getType(), op.getType())' failed
// expect: * pass|refused
#l = #lane.layout<register = [[1], [2]], lane = [[0], [0], [0], [0], [0]], block = [[0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 4 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<4xf32, #l>
    %1 = lane.sort %0 axis 0 : tensor<4xf32, #l>
    lane.store %1 : tensor<4xf32, #l>
    return
  }
}
