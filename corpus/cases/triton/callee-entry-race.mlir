// No barrier parts the caller's last read from the callee's first write to the same bytes.
// expect: triton <3.9 race
// expect-signature: race into a call
// expect: triton pass
// expect: * pass|refused
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func private @f0() {
    %0 = lane.load range(1, 99) seed 2 : tensor<f32>
    %1 = lane.alloc : !lane.buffer<f32>
    lane.write %0 to %1 : tensor<f32> to !lane.buffer<f32>
    %2 = lane.read %1 : !lane.buffer<f32> to tensor<f32>
    lane.store %2 : tensor<f32>
    return
  }
  func.func @main() {
    %0 = lane.load range(1, 99) seed 3 : tensor<f32>
    %1 = lane.alloc : !lane.buffer<f32>
    lane.write %0 to %1 : tensor<f32> to !lane.buffer<f32>
    %2 = lane.read %1 : !lane.buffer<f32> to tensor<f32>
    lane.store %2 : tensor<f32>
    call @f0() : () -> ()
    return
  }
}
