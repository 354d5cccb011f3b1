// Two warpgroups reduce through the same scratch.
// expect: mosaic race
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]], warp = [[1], [0]], block = [[0]]>
lane.program version 1 sm_90 warps 4 ctas 2 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
    %1 = lane.reduce addf %0 axis 0 : tensor<2xf32, #l>
    lane.store %1 : tensor<f32>
    return
  }
}
