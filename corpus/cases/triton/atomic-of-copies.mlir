// An atomic adds the copies that a thread holds in its registers.
// expect: triton <3.9 wrong-result
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<register = [[0, 16], [0, 32], [0, 64], [0, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [1, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "gluon"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2x128xf32, #l>
    %1 = lane.load range(1, 99) seed 3 : tensor<2x128xi32, #l>
    lane.atomic addf relaxed %0 to range(-8, 8) seed 259 length 100 at %1 : tensor<2x128xf32, #l> at tensor<2x128xi32, #l>
    return
  }
}
