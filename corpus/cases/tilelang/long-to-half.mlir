// A vector of 64-bit integers cannot be cast to halves.
// expect: tilelang compile-error
// expect-signature: compile-error in NVRTC: NVRTC rejects TileLang's CUDA: more than one constructor applies to convert from N to N:
// expect: * pass|refused
#l = #lane.layout<register = [[32]], lane = [[1], [2], [4], [8], [16]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<64xi64, #l>
    %1 = arith.sitofp %0 : tensor<64xi64, #l> to tensor<64xf16, #l>
    lane.store %1 : tensor<64xf16, #l>
    return
  }
}
