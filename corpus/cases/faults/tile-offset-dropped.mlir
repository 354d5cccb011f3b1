// Fails with --inject tile-offset-dropped.
// expect: reference pass
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
#l1 = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
    %1 = lane.alloc : !lane.buffer<2xf32>
    lane.write %0 to %1 : tensor<2xf32, #l> to !lane.buffer<2xf32>
    %2 = lane.read %1 tile [1] : !lane.buffer<2xf32> to tensor<1xf32, #l1>
    lane.store %2 : tensor<1xf32, #l1>
    return
  }
}
