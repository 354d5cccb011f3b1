// Some orders of this sum overflow, so it has no single result.
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load values dense<[3.0e38, 3.0e38, -3.0e38, -3.0e38]> : tensor<4xf32> : tensor<4xf32, #l>
    %1 = lane.reduce addf %0 axis 0 : tensor<4xf32, #l>
    lane.store %1 : tensor<f32>
    return
  }
}
