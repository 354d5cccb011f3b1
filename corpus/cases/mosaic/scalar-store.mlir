// Under Warpgroup semantics, a scalar is stored with no barrier before it.
// expect: mosaic race
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "warpgroup"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<2xf32, #l>
    %1 = lane.alloc : !lane.buffer<2xf32>
    lane.write %0 to %1 : tensor<2xf32, #l> to !lane.buffer<2xf32>
    %2 = lane.load range(1, 99) seed 3 : tensor<f32>
    %3 = lane.read %1 : !lane.buffer<2xf32> to tensor<2xf32, #l>
    %4 = lane.alloc : !lane.buffer<f32>
    lane.write %2 to %4 : tensor<f32> to !lane.buffer<f32>
    lane.store %3 : tensor<2xf32, #l>
    return
  }
}
