// Fails with --inject call-offset-unshifted.
// expect: reference pass
// expect: triton <3.9 wrong-result
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]], warp = [[1]]>
#l1 = #lane.layout<lane = [[1], [0], [0], [0], [0]], warp = [[0]]>
#l2 = #lane.layout<lane = [[1], [2], [0], [0], [0]], warp = [[0]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  func.func private @f0() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
    %1 = lane.convert %0 : tensor<2xf32, #l> to #l1
    lane.store %1 : tensor<2xf32, #l1>
    return
  }
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<4xf32, #l2>
    %1 = lane.alloc : !lane.buffer<4xf32>
    lane.write %0 to %1 : tensor<4xf32, #l2> to !lane.buffer<4xf32>
    %2 = lane.load range(1, 99) seed 3 : tensor<2xf32, #l>
    %3 = lane.convert %2 : tensor<2xf32, #l> to #l1
    lane.store %3 : tensor<2xf32, #l1>
    call @f0() : () -> ()
    %4 = lane.read %1 : !lane.buffer<4xf32> to tensor<4xf32, #l2>
    lane.store %4 : tensor<4xf32, #l2>
    return
  }
}
