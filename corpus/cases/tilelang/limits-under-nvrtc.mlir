// The minimum of halves starts from a constant that NVRTC lacks.
// expect: tilelang compile-error
// expect-signature: compile-error in NVRTC: NVRTC rejects TileLang's CUDA: namespace "std" has no member "numeric_limits"
// expect: * pass|refused
#l = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 1 sm_80 warps 1 ctas 1 attributes {route = "layouts"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xf16, #l>
    %1 = lane.reduce minnumf %0 axis 0 : tensor<2xf16, #l>
    lane.store %1 : tensor<f16>
    return
  }
}
