// The callee's scratch lies on top of the buffer that lives across the call.
// expect: triton <3.8 wrong-result
// expect: triton <3.9 race
// expect-signature: race into a call
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]], warp = [[1]]>
#l1 = #lane.layout<lane = [[1], [0], [0], [0], [0]], warp = [[0]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  func.func private @f0() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
    %1 = lane.convert %0 : tensor<2xf32, #l> to #l1
    lane.store %1 : tensor<2xf32, #l1>
    return
  }
  func.func @main() {
    %0 = lane.load range(1, 99) seed 3 : tensor<2xf32, #l1>
    %1 = lane.alloc : !lane.buffer<2xf32>
    lane.write %0 to %1 : tensor<2xf32, #l1> to !lane.buffer<2xf32>
    call @f0() : () -> ()
    %2 = lane.read %1 : !lane.buffer<2xf32> to tensor<2xf32, #l1>
    lane.store %2 : tensor<2xf32, #l1>
    return
  }
}
