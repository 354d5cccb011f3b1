// Plain Triton, with four CTAs for a tensor of two columns.
// expect: triton <3.8 refused
// expect: triton <3.9 compile-error
// expect-signature: compile-error in triton-nvidia-gpu-plan-cta: Result has an invalid layout: #ttg.slice<>.
// expect: triton bad-access
// expect: * pass|refused
#l = #lane.layout<register = [[1, 0], [2, 0], [4, 0], [8, 0]], lane = [[0, 1], [0, 0], [0, 0], [0, 0], [0, 0]], block = [[0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[1], [0], [0], [0], [0]], block = [[0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 4 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 3 : tensor<16x2xf32, #l>
    %1 = lane.load range(1, 99) seed 1 : tensor<16x2xf32, #l>
    %2:3 = lane.reduce addf, addf, addf %0, %1, %1 axis 0 : tensor<16x2xf32, #l>, tensor<16x2xf32, #l>, tensor<16x2xf32, #l>
    lane.store %2#0 : tensor<2xf32, #l1>
    return
  }
}
