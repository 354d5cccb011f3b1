// Warps that hold no partial result run the combiner on unwritten registers.
// expect: tvm uninitialized
// expect: * pass|refused
#l = #lane.layout<register = [[1, 0]], lane = [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "relax"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<2x1xf16, #l>
    %1 = lane.iota axis 0 : tensor<2x1xi32, #l>
    %2:2 = lane.reduce argmax %0, %1 axis 0 : tensor<2x1xf16, #l>, tensor<2x1xi32, #l>
    lane.store %2#1 : tensor<1xi32, #l1>
    return
  }
}
