// A bitcast from int32 to uint32 leaves the value signed, so the maximum is the signed one.
// expect: mosaic wrong-result
// expect: * pass|refused
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<i32>
    %1 = lane.load range(-99, -1) seed 1 : tensor<i32>
    %2 = arith.maxui %1, %0 : tensor<i32>
    lane.store %2 : tensor<i32>
    return
  }
}
