// The minimum of a row that holds only infinities.
// expect: tvm wrong-result
// expect: * pass|refused
#l = #lane.layout<register = [[1, 0]], lane = [[0, 1], [0, 0], [0, 0], [0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "relax"} {
  func.func @main() {
    %0 = lane.load nans(2) seed 328 : tensor<2x2xf32, #l>
    %1 = lane.reduce minnumf %0 axis 0 : tensor<2x2xf32, #l>
    lane.store %1 : tensor<2xf32, #l1>
    return
  }
}
