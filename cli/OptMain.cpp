#include "compiler/Pipeline.h"

#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int Argc, char **Argv) {
  mlir::DialectRegistry Registry;
  lanesmith::compiler::registerDialects(Registry);
  lanesmith::compiler::registerPasses();
  return mlir::asMainReturnCode(mlir::MlirOptMain(
      Argc, Argv, "Runs the passes of lanesmith's reference compiler\n", Registry));
}
