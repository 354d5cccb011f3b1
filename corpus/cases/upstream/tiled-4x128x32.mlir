// The shape of JAX issue 39999: a tile over the last two of three dimensions, here the 64x8 one of
// WGMMA, summed along the axis that its warps split. That needs scratch.
// expect: mosaic compile-error
// expect: * pass|refused
#l = #lane.layout<register = [[0, 0, 1], [0, 8, 0], [0, 0, 8], [0, 0, 16], [0, 64, 0], [1, 0, 0], [2, 0, 0]], lane = [[0, 0, 2], [0, 0, 4], [0, 1, 0], [0, 2, 0], [0, 4, 0]], warp = [[0, 16, 0], [0, 32, 0]]>
#sums = #lane.layout<register = [[0, 1], [0, 8], [0, 16], [1, 0], [2, 0]], lane = [[0, 2], [0, 4], [0, 0], [0, 0], [0, 0]], warp = [[0, 0], [0, 0]]>
lane.program version 1 sm_90 warps 4 ctas 1 {
  func.func @main() {
    %x = lane.load range(-100, 100) seed 1 : tensor<4x128x32xf32, #l>
    %sums = lane.reduce addf %x axis 1 : tensor<4x128x32xf32, #l>
    lane.store %sums : tensor<4x32xf32, #sums>
    return
  }
}
