// Plain Triton with two CTAs, and the sum of a tensor's only row.
// expect: triton <3.8 refused
// expect: triton <3.9 compile-error
// expect-signature: compile-error in triton-nvidia-gpu-plan-cta: Result has an invalid layout: #ttg.slice<>.
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]], block = [[0, 32]]>
#l1 = #lane.layout<lane = [[0], [0], [0], [0], [0]], block = [[0]]>
lane.program version 1 sm_90 warps 1 ctas 2 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<1x64xf32, #l>
    %1 = lane.reduce addf %0 axis 1 : tensor<1x64xf32, #l>
    lane.store %1 : tensor<1xf32, #l1>
    return
  }
}
