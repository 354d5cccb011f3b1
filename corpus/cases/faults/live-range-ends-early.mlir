// Fails with --inject live-range-ends-early.
// expect: reference pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]], warp = [[1]]>
#l1 = #lane.layout<lane = [[1], [0], [0], [0], [0]], warp = [[0]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<f32>
    %1 = lane.alloc : !lane.buffer<f32>
    lane.write %0 to %1 : tensor<f32> to !lane.buffer<f32>
    %2 = lane.read %1 : !lane.buffer<f32> to tensor<f32>
    lane.store %2 : tensor<f32>
    %3 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
    %4 = lane.convert %3 : tensor<2xf32, #l> to #l1
    lane.store %4 : tensor<2xf32, #l1>
    %5 = lane.read %1 : !lane.buffer<f32> to tensor<f32>
    lane.store %5 : tensor<f32>
    return
  }
}
