// Each CTA of a cluster counts only its own elements.
// expect: triton <3.8 refused
// expect: triton <3.9 wrong-result
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]], block = [[1]]>
#l1 = #lane.layout<lane = [[0], [0], [0], [0], [0]], block = [[0]]>
lane.program version 2 sm_90 warps 1 ctas 2 attributes {route = "gluon"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xi32, #l>
    %1 = lane.histogram %0 : tensor<2xi32, #l> to tensor<1xi32, #l1>
    lane.store %1 : tensor<1xi32, #l1>
    return
  }
}
