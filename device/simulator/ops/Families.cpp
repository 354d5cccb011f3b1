#include "device/simulator/ops/Families.h"

#include "device/simulator/ops/Decoder.h"

#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

/// `add` and its like belong to two families, and the type tells which.
struct Decoders {
  void (*General)(Decoder &) = nullptr;
  void (*OnFloats)(Decoder &) = nullptr;
};

StringMap<Decoders> gatherDecoders() {
  StringMap<Decoders> Table;
  for (ArrayRef<Opcode> Family :
       {approximateOpcodes(), atomicOpcodes(), barrierOpcodes(), bitOpcodes(), collectiveOpcodes(),
        compareOpcodes(), controlOpcodes(), convertOpcodes(), integerOpcodes(), matrixOpcodes(),
        memoryOpcodes(), moveOpcodes(), copyOpcodes(), launchControlOpcodes(), mbarrierOpcodes(),
        mmaOpcodes(), tcgen05Opcodes(), tensorMapOpcodes(), wgmmaOpcodes()})
    for (const Opcode &Op : Family)
      Table[Op.Name].General = Op.Decode;
  for (const Opcode &Op : floatOpcodes())
    Table[Op.Name].OnFloats = Op.Decode;
  return Table;
}

void dispatch(Decoder &D, StringRef Mnemonic) {
  static const StringMap<Decoders> Table = gatherDecoders();
  Decoders Found = Table.lookup(D.splitMnemonic(Mnemonic));
  if (Found.OnFloats && (!Found.General || D.hasType(SummableFloatTypes)))
    Found.OnFloats(D);
  else if (Found.General)
    Found.General(D);
  else
    D.reject("the simulator does not know this instruction");
}

} // namespace

void decodeInstruction(FunctionBuilder &Builder, uint32_t Position, StringRef Mnemonic) {
  Decoder D(Builder, Position);
  if (Mnemonic.empty()) {
    D.parseGuard();
    Mnemonic = D.Lex.expect(TokenKind::Word, "an instruction");
    if (D.Lex.error())
      return;
  }
  dispatch(D, Mnemonic);
  D.finish();
  if (!D.Lex.error())
    return;

  std::vector<std::string> &Objections = D.Parent.M.Objections;
  Instruction Placeholder = makeUnsupported(Objections.size());
  Objections.push_back(("`" + Mnemonic.take_front(100) + "`: " + D.Lex.error()->Message).str());
  Placeholder.Position = Position;
  Placeholder.Guarded = D.I.Guarded;
  Placeholder.GuardNegated = D.I.GuardNegated;
  Placeholder.Guard = D.I.Guard;
  Builder.F.Code.push_back(Placeholder);
  D.Lex.rewind(Position);
  D.Lex.skipPast(';');
}

} // namespace lanesmith::sim
