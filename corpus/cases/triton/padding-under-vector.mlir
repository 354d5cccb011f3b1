// Padding of one element leaves a vector store to shared memory misaligned.
// expect: triton bad-access
// expect: * pass|refused
#l = #lane.layout<register = [[1], [8], [16], [32]], lane = [[2], [4], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "gluon"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<64xf32, #l>
    %1 = lane.alloc {interval = 32 : i32, padding = 1 : i32} : !lane.buffer<64xf32>
    lane.write %0 to %1 : tensor<64xf32, #l> to !lane.buffer<64xf32>
    return
  }
}
