// Under Warpgroup semantics, the negation of 0 is 0 and not -0.
// expect: mosaic <0.11 wrong-result
// expect: mosaic <0.12.1 wrong-result|pass
// expect: mosaic pass
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [4], [8], [16]]>
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "warpgroup"} {
  func.func @main() {
    %0 = lane.load range(-3, 3) seed 1 : tensor<32xf32, #l>
    %1 = arith.negf %0 : tensor<32xf32, #l>
    lane.store %1 : tensor<32xf32, #l>
    return
  }
}
