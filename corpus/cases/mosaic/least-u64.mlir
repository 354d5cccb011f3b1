// The identity of this minimum is too large for a signed integer.
// expect: mosaic compile-error
// expect-signature: compile-error in lower_jaxpr_to_module: RuntimeError raised in __init__: std::bad_cast
// expect: * pass|refused
#l = #lane.layout<register = [[0, 1]], lane = [[1, 0], [0, 0], [0, 0], [0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "warpgroup"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2x2xi64, #l>
    %1 = lane.reduce minui %0 axis 1 : tensor<2x2xi64, #l>
    lane.store %1 : tensor<2xi64, #l1>
    return
  }
}
