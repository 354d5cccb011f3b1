// Mosaic GPU's reductions across warps share one scratch: each batch must wait until the one
// before has been read, from one trip of a loop to the next as well.
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [4], [8], [16]], warp = [[32], [64]]>
lane.program version 1 sm_90 warps 4 ctas 1 {
  func.func @main() {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %trips = arith.constant 2 : i32
    %x = lane.load range(-100, 100) seed 1 : tensor<128xf32, #l>
    scf.for %i = %zero to %trips step %one : i32 {
      %sum = lane.reduce addf %x axis 0 : tensor<128xf32, #l>
      lane.store %sum : tensor<f32>
      %max = lane.reduce maximumf %x axis 0 : tensor<128xf32, #l>
      lane.store %max : tensor<f32>
    }
    return
  }
}
