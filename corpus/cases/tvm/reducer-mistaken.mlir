// The scheduler takes the second combiner for the first, so the maximum is a minimum.
// expect: tvm wrong-result
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<2xf32, #l>
    %1 = lane.reduce minnumf %0 axis 0 : tensor<2xf32, #l>
    lane.store %1 : tensor<f32>
    %2 = lane.reduce maxnumf %0 axis 0 : tensor<2xf32, #l>
    lane.store %2 : tensor<f32>
    return
  }
}
