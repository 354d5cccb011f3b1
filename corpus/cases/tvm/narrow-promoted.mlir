// A shift that overflows 16 bits, and feeds a maximum.
// expect: tvm wrong-result
// expect: * pass|refused
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<i16>
    %1 = lane.load range(0, 15) seed 960 : tensor<i16>
    %2 = arith.shli %0, %1 : tensor<i16>
    %3 = arith.maxui %2, %0 : tensor<i16>
    lane.store %3 : tensor<i16>
    return
  }
}
