// race with a buffer that lives across a call
// expect: reference race
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]], warp = [[1]]>
#l1 = #lane.layout<lane = [[1], [0], [0], [0], [0]], warp = [[0]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  func.func private @f1() {
    %0 = lane.load range(1, 99) seed 2 : tensor<2xf32, #l>
    %1 = lane.convert %0 : tensor<2xf32, #l> to #l1
    lane.store %1 : tensor<2xf32, #l1>
    return
  }
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l1>
    %1 = lane.alloc : !lane.buffer<2xf32>
    lane.write %0 to %1 : tensor<2xf32, #l1> to !lane.buffer<2xf32>
    call @f1() : () -> ()
    %2 = lane.read %1 : !lane.buffer<2xf32> to tensor<2xf32, #l1>
    lane.store %2 : tensor<2xf32, #l1>
    return
  }
}
