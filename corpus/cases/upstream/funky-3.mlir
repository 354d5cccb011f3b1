// Layout 3 of Triton's test_reduce_funky_layout, summed along each axis: exactly, then with rounding.
// expect: triton <3.8 uninitialized
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<register = [[1, 0], [2, 0]], lane = [[0, 1], [4, 0], [0, 2], [8, 0], [0, 4]], warp = [[16, 0], [32, 0], [64, 0]]>
#columns = #lane.layout<lane = [[1], [0], [2], [0], [4]], warp = [[0], [0], [0]]>
#rows = #lane.layout<register = [[1], [2]], lane = [[0], [4], [0], [8], [0]], warp = [[16], [32], [64]]>
lane.program version 1 sm_90 warps 8 ctas 1 {
  func.func @main() {
    %whole = lane.load range(-100, 100) seed 3 : tensor<128x8xf32, #l>
    %whole_columns = lane.reduce addf %whole axis 0 : tensor<128x8xf32, #l>
    lane.store %whole_columns : tensor<8xf32, #columns>
    %whole_rows = lane.reduce addf %whole axis 1 : tensor<128x8xf32, #l>
    lane.store %whole_rows : tensor<128xf32, #rows>
    %real = lane.load reals seed 3 : tensor<128x8xf32, #l>
    %real_columns = lane.reduce addf %real axis 0 : tensor<128x8xf32, #l>
    lane.store %real_columns : tensor<8xf32, #columns>
    %real_rows = lane.reduce addf %real axis 1 : tensor<128x8xf32, #l>
    lane.store %real_rows : tensor<128xf32, #rows>
    return
  }
}
