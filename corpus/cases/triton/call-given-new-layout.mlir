// The optimiser changes the layout of a call's result, and not that of the callee.
// expect: triton compile-error
// expect-signature: compile-error in tritongpu-remove-layout-conversions: 'tt.call' op result type mismatch at index N
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [1], [0], [0], [0]]>
lane.program version 1 sm_80 warps 1 ctas 1 attributes {route = "optimiser"} {
  func.func private @f4() -> tensor<2xi32, #l> {
    %0 = lane.iota axis 0 : tensor<2xi32, #l>
    return %0 : tensor<2xi32, #l>
  }
  func.func @main() {
    %0 = call @f4() : () -> tensor<2xi32, #l>
    lane.store %0 : tensor<2xi32, #l>
    return
  }
}
