// Plain Triton, with four CTAs for a tensor of two rows.
// expect: triton <3.8 refused
// expect: triton <3.9 compile-error
// expect-signature: compile-error in triton-nvidia-gpu-plan-cta: Result has an invalid layout: #ttg.slice<>.
// expect: triton compile-crash
// expect-signature: compile-crash in convert-triton-gpu-to-llvm: Assertion `op->hasAttr("allocation.offset")' failed
// expect: * pass|refused
#l = #lane.layout<register = [[0, 0, 1]], lane = [[0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0]], block = [[1, 0, 0], [0, 0, 0]]>
#l1 = #lane.layout<lane = [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]], block = [[1, 0], [0, 0]]>
lane.program version 1 sm_90 warps 1 ctas 4 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2x1x2xi1, #l>
    %1 = lane.reduce addi %0 axis 2 : tensor<2x1x2xi1, #l>
    lane.store %1 : tensor<2x1xi1, #l1>
    return
  }
}
