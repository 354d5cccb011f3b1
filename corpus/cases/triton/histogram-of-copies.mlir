// A histogram counts each element twice when two registers and two lanes hold copies of it.
// expect: triton <3.9 wrong-result
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<register = [[16], [32], [64], [0]], lane = [[1], [2], [4], [8], [0]]>
#l1 = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "gluon"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<128xi32, #l>
    %1 = lane.histogram %0 : tensor<128xi32, #l> to tensor<1xi32, #l1>
    lane.store %1 : tensor<1xi32, #l1>
    return
  }
}
