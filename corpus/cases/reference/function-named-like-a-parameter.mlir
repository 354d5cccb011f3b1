// In PTX, the first parameter of the kernel would have the name of this callee.
// expect: reference pass
// expect: * pass|refused
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func private @main_param_0() {
    %x = lane.load bits seed 1 : tensor<i32>
    lane.store %x : tensor<i32>
    return
  }
  func.func @main() {
    call @main_param_0() : () -> ()
    return
  }
}
