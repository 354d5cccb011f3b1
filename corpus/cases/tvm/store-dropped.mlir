// The identity is stored, and then chosen over the input. The fault is that of NVRTC 13.0.
// expect: tvm race
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [0, 0], [0, 0], [0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load nans(2) seed 1 : tensor<1x2xf32, #l>
    %1 = lane.reduce maxnumf %0 axis 0 : tensor<1x2xf32, #l>
    lane.store %1 : tensor<2xf32, #l1>
    return
  }
}
