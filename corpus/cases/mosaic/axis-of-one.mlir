// An axis of one element, under Warpgroup semantics.
// expect: mosaic compile-error
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [0, 0], [0, 0], [0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "warpgroup"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<1x2xf32, #l>
    %1 = lane.reduce addf %0 axis 0 : tensor<1x2xf32, #l>
    lane.store %1 : tensor<2xf32, #l1>
    return
  }
}
