// A cast from e5m2 to bf16 makes numbers of NaNs and infinities.
// expect: triton wrong-result
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [4], [8], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(-99, -1) seed 1 : tensor<16xi8, #l>
    %1 = lane.from_fp8 e5m2 %0 : tensor<16xi8, #l> to tensor<16xbf16, #l>
    lane.store %1 : tensor<16xbf16, #l>
    return
  }
}
