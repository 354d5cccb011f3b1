// The minimum of both zeros in f64 differs between the threads that all store it.
// expect: mosaic <0.11 race
// expect-signature: race of one store
// expect: mosaic <0.12.1 race|pass
// expect: mosaic pass
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load sparse(4) seed 95 : tensor<4xf64, #l>
    %1 = lane.reduce minnumf %0 axis 0 : tensor<4xf64, #l>
    lane.store %1 : tensor<f64>
    return
  }
}
