// A reduction's scratch takes the place of a buffer that other warps still read.
// expect: mosaic race
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]], warp = [[1]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
    %1 = lane.convert %0 : tensor<2xf32, #l> to #l
    %2 = lane.reduce addf %1 axis 0 : tensor<2xf32, #l>
    lane.store %2 : tensor<f32>
    return
  }
}
