// Argmin of length 3 to a scalar, then a cast in a second kernel, as in TVM issue 20060.
// expect: tvm wrong-result
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @argmin() {
    %x = lane.load range(-9, 9) seed 4 : tensor<4xf32, #l>
    %at = lane.iota axis 0 : tensor<4xi64, #l>
    %least:2 = lane.reduce argmin %x, %at axis 0 first 3 allreduce : tensor<4xf32, #l>, tensor<4xi64, #l>
    %value = lane.temporary "value" : !lane.buffer<f32, global>
    lane.write %least#0 to %value : tensor<f32> to !lane.buffer<f32, global>
    %index = lane.temporary "index" : !lane.buffer<i64, global>
    lane.write %least#1 to %index : tensor<i64> to !lane.buffer<i64, global>
    return
  }
  func.func @cast() {
    %index = lane.temporary "index" : !lane.buffer<i64, global>
    %at = lane.read %index : !lane.buffer<i64, global> to tensor<i64>
    %float = arith.sitofp %at : tensor<i64> to tensor<f32>
    lane.store %float : tensor<f32>
    return
  }
}
