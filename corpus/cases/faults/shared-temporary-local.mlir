// Fails with --inject shared-temporary-local.
// expect: reference pass
// expect: * pass|refused
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<f32>
    %1 = lane.temporary "t0" : !lane.buffer<f32, global>
    lane.write %0 to %1 : tensor<f32> to !lane.buffer<f32, global>
    return
  }
  func.func @stage1() {
    %0 = lane.temporary "t0" : !lane.buffer<f32, global>
    %1 = lane.read %0 : !lane.buffer<f32, global> to tensor<f32>
    lane.store %1 : tensor<f32>
    return
  }
}
