// A reduction ignores the order of registers that its result's layout states.
// expect: tilelang wrong-result
// expect: * pass|refused
#l = #lane.layout<register = [[1, 0, 0], [0, 1, 0], [0, 0, 1]], lane = [[0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0]]>
#l1 = #lane.layout<register = [[1, 0], [0, 1]], lane = [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]]>
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "layouts"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2x2x2xf32, #l>
    %1 = lane.reduce addf %0 axis 2 : tensor<2x2x2xf32, #l>
    lane.store %1 : tensor<2x2xf32, #l1>
    return
  }
}
