// TVM's all-reduce of int16 over 8 threads: the type has no shuffle, so the lanes of one warp
// exchange through shared memory, where volatile alone orders nothing.
// expect: tvm race
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [4], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %x = lane.load range(1, 100) seed 1 : tensor<8xi16, #l>
    %sum = lane.reduce addi %x axis 0 allreduce : tensor<8xi16, #l>
    lane.store %sum : tensor<i16>
    return
  }
}
