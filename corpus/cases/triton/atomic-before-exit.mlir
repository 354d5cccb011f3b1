// A CTA may exit while another reads the old value of an atomic from it.
// expect: triton <3.8 refused
// expect: triton <3.9 bad-access
// expect: triton pass
// expect: * pass|refused
lane.program version 2 sm_90 warps 1 ctas 2 attributes {route = "gluon"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<f32>
    %1 = lane.load range(1, 99) seed 4 : tensor<i32>
    %2 = lane.atomic addf relaxed %0 to range(-8, 8) seed 816 length 100 at %1 : tensor<f32> at tensor<i32> -> tensor<f32>
    lane.store %2 : tensor<f32>
    return
  }
}
