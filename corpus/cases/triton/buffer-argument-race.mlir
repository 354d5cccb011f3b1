// No barrier parts a callee's write to its argument from the next use of that buffer's bytes.
// expect: triton <3.9 race
// expect-signature: race out of a call
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]], warp = [[1]]>
#l1 = #lane.layout<lane = [[1], [0], [0], [0], [0]], warp = [[0]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  func.func private @f0(%arg0: !lane.buffer<f32>) {
    %0 = lane.load range(1, 99) seed 3 : tensor<f32>
    lane.write %0 to %arg0 : tensor<f32> to !lane.buffer<f32>
    return
  }
  func.func @main() {
    %0 = lane.alloc : !lane.buffer<f32>
    call @f0(%0) : (!lane.buffer<f32>) -> ()
    %1 = lane.load range(1, 99) seed 2 : tensor<2xf32, #l>
    %2 = lane.convert %1 : tensor<2xf32, #l> to #l1
    lane.store %2 : tensor<2xf32, #l1>
    return
  }
}
