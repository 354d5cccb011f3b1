// The bits of an index of 64 bits.
// expect: tvm compile-error
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.iota axis 0 : tensor<1xi64, #l>
    %1 = arith.bitcast %0 : tensor<1xi64, #l> to tensor<1xf64, #l>
    lane.store %1 : tensor<1xf64, #l>
    return
  }
}
