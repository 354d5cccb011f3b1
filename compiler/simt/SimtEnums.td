// Apart from the ops, since TableGen would also emit the enums of `lane`, which those include.

include "mlir/IR/EnumAttr.td"

def Simt_Scope : I32EnumAttr<"Scope", "set of threads",
    [I32EnumAttrCase<"Thread", 0, "thread">, I32EnumAttrCase<"Warp", 1, "warp">,
     I32EnumAttrCase<"Cta", 2, "cta">, I32EnumAttrCase<"Cluster", 3, "cluster">]> {
  let cppNamespace = "::lanesmith::simt";
}
