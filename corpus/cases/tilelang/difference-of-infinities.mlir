// The difference of an infinity and itself is folded to 0.
// expect: tilelang wrong-result
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load nans(2) seed 1 : tensor<2xf32, #l>
    %1 = arith.subf %0, %0 : tensor<2xf32, #l>
    lane.store %1 : tensor<2xf32, #l>
    return
  }
}
