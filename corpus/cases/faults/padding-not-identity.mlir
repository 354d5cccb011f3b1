// Fails with --inject padding-not-identity.
// expect: reference pass
// expect: * pass|refused
#l = #lane.layout<register = [[1], [2]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(-99, -1) seed 1 : tensor<4xf32, #l>
    %1 = lane.reduce maxnumf %0 axis 0 first 2 : tensor<4xf32, #l>
    lane.store %1 : tensor<f32>
    return
  }
}
