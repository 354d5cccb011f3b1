// Fails with --inject slices-compared-by-value.
// expect: reference pass
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
#l1 = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 arena 8 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
    %1 = lane.slice at 0 : !lane.buffer<2xf32>
    lane.write %0 to %1 : tensor<2xf32, #l> to !lane.buffer<2xf32>
    %2 = lane.load range(1, 99) seed 2 : tensor<2xf32, #l1>
    %3 = lane.slice at 0 : !lane.buffer<2xf32>
    lane.write %2 to %3 : tensor<2xf32, #l1> to !lane.buffer<2xf32>
    return
  }
}
