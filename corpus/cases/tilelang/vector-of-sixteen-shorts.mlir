// A copy of sixteen 16-bit integers is vectorised to a type that the code generator lacks.
// expect: tilelang compile-error
// expect-signature: compile-error in CodeGenTileLangCUDA: InternalError raised in PrintType: Cannot convert type intNxN to CUDA type
// expect: * pass|refused
#l = #lane.layout<register = [[1], [2], [4], [8]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 1 sm_100 warps 1 ctas 1 attributes {route = "layouts"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<16xi16, #l>
    lane.store %0 : tensor<16xi16, #l>
    return
  }
}
