// The argmax of a row that holds only the least integer.
// expect: tvm wrong-result
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 0]]>
#l1 = #lane.layout<lane = [[1], [2], [4], [8], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "relax"} {
  func.func @main() {
    %0 = lane.load edges(1) seed 847 : tensor<1x16xi64, #l>
    %1 = lane.iota axis 0 : tensor<1x16xi64, #l>
    %2:2 = lane.reduce argmax %0, %1 axis 0 : tensor<1x16xi64, #l>, tensor<1x16xi64, #l>
    lane.store %2#1 : tensor<16xi64, #l1>
    return
  }
}
