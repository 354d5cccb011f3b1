// DLight leaves the unused value of an argmax over one element in global memory.
// expect: tvm <0.27 compile-error
// expect-signature: compile-error in CodeGenCUDA: InternalError raised in PrintStorageScope: Check failed: scope != "global" (global vs. global)
// expect: tvm pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "relax"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<1xf32, #l>
    %1 = lane.iota axis 0 : tensor<1xi32, #l>
    %2:2 = lane.reduce argmax %0, %1 axis 0 : tensor<1xf32, #l>, tensor<1xi32, #l>
    lane.store %2#1 : tensor<i32>
    return
  }
}
