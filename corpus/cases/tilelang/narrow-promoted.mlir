// A difference of 16-bit integers does not wrap before a minimum sees it.
// expect: tilelang wrong-result
// expect: * pass|refused
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "layouts"} {
  func.func @main() {
    %0 = lane.load factors(2) seed 2 : tensor<i16>
    %1 = lane.load range(-99, -1) seed 3 : tensor<i16>
    %2 = arith.subi %0, %1 : tensor<i16>
    %3 = arith.minui %0, %2 : tensor<i16>
    lane.store %3 : tensor<i16>
    return
  }
}
