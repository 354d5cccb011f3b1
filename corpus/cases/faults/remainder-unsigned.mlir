// Fails with --inject remainder-unsigned.
// expect: reference pass
// expect: * pass|refused
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(-99, -1) seed 1 : tensor<i32>
    %1 = lane.load range(1, 99) seed 2 : tensor<i32>
    %2 = arith.remsi %0, %1 : tensor<i32>
    lane.store %2 : tensor<i32>
    return
  }
}
