// Four CTAs reshape a tensor of two elements.
// expect: triton <3.8 refused
// expect: triton <3.9 compile-error
// expect-signature: compile-error in tritongpu-remove-layout-conversions: Expected result encoding #ttg.linear<> but was #ttg.blocked<>
// expect: triton compile-error
// expect-signature: compile-error in convert-triton-to-tritongpu: Expected result encoding #ttg.slice<> but was #ttg.blocked<>
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 0, 1, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]], block = [[0, 0, 0, 0], [0, 0, 0, 0]]>
#l1 = #lane.layout<lane = [[0, 0, 1], [0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0]], block = [[0, 0, 0], [0, 0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 4 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<1x1x2x1xf32, #l>
    %1 = lane.reshape %0 : tensor<1x1x2x1xf32, #l> to tensor<1x1x2xf32, #l1>
    lane.store %1 : tensor<1x1x2xf32, #l1>
    return
  }
}
