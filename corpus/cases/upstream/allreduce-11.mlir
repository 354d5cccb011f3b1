// TVM's all-reduce over 11 threads: the first shuffle reads absent lanes, and must drop them.
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [4], [8], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %x = lane.load range(1, 100) seed 1 : tensor<16xf32, #l>
    %sum = lane.reduce addf %x axis 0 first 11 allreduce : tensor<16xf32, #l>
    lane.store %sum : tensor<f32>
    return
  }
}
