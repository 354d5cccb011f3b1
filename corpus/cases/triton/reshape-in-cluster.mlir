// A reshape of a reduction's result, with more CTAs than elements.
// expect: triton <3.8 refused
// expect: triton <3.9 compile-error
// expect-signature: compile-error in triton-nvidia-gpu-plan-cta: Result has an invalid layout: #ttg.slice<>.
// expect: triton compile-error
// expect-signature: compile-error in tritongpu-remove-layout-conversions: Expected result encoding #ttg.linear<> but was #ttg.blocked<
// expect: * pass|refused
#l = #lane.layout<register = [[1, 0]], lane = [[0, 1], [0, 0], [0, 0], [0, 0], [0, 0]], block = [[0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[1], [0], [0], [0], [0]], block = [[0], [0]]>
#l2 = #lane.layout<lane = [[0, 1, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0]], block = [[0, 0, 0], [0, 0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 4 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<2x2xf32, #l>
    %1 = lane.reduce addf %0 axis 0 : tensor<2x2xf32, #l>
    %2 = lane.reshape %1 : tensor<2xf32, #l1> to tensor<1x2x1xf32, #l2>
    lane.store %2 : tensor<1x2x1xf32, #l2>
    return
  }
}
