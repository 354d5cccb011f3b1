// The minimum or maximum of f64 takes no notice of a zero's sign, so a result is the wrong zero.
// expect: mosaic <0.11 wrong-result
// expect: mosaic <0.12.1 wrong-result|pass
// expect: mosaic pass
// expect: * pass|refused
#l = #lane.layout<register = [[1, 0]], lane = [[0, 1], [0, 2], [0, 0], [0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "warpgroup"} {
  func.func @main() {
    %0 = lane.load sparse(16) seed 183 : tensor<2x4xf64, #l>
    %1 = lane.reduce maximumf %0 axis 0 : tensor<2x4xf64, #l>
    lane.store %1 : tensor<4xf64, #l1>
    return
  }
}
