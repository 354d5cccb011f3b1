#include "device/simulator/parser/Parser.h"

#include "device/simulator/ops/Families.h"
#include "device/simulator/parser/Declarations.h"
#include "device/simulator/ptx/ControlFlow.h"
#include "device/simulator/ptx/Literal.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

class Parser {
public:
  Parser(Module &M, DecodeOptions Options) : M(M), B(M, Options), Lex(B.Lex) {}

  std::optional<SyntaxError> parse() {
    if (M.Text.size() > UINT32_MAX)
      Lex.fail("the text is too long");
    while (!Lex.at(TokenKind::End))
      parseTopLevel();
    return Lex.error();
  }

private:
  uint32_t number() { return parseInteger(Lex, 0, UINT32_MAX); }

  void parseTopLevel() {
    if (parseAnnotation())
      return;
    if (Lex.consume(".version")) {
      Lex.expect(TokenKind::Number, "a version");
    } else if (Lex.consume(".target")) {
      parseTarget();
    } else if (Lex.consume(".address_size")) {
      if (number() != 64)
        Lex.fail("addresses are not 64 bits wide");
    } else if (Lex.consume(".section")) {
      Lex.skipPast('}');
    } else {
      parseDefinition();
    }
  }

  void parseTarget() {
    do {
      StringRef Name = Lex.expect(TokenKind::Word, "a target");
      if (Name.consume_front("sm_"))
        Name.consumeInteger(10, M.Architecture);
    } while (Lex.consume(','));
  }

  /// LLVM numbers the lines of inline assembly as if each were a line of the source. Triton writes
  /// its loads so, and they would be blamed on the statements that follow them.
  bool isInInlineAssembly(uint32_t Position) {
    StringRef Passed = M.Text.slice(std::exchange(LastPlace, Position), Position);
    if (size_t Comment = Passed.rfind(" inline asm"); Comment != StringRef::npos)
      WasInInlineAssembly = Passed.take_front(Comment).ends_with("// begin");
    return WasInInlineAssembly;
  }

  /// Directives that may stand anywhere.
  bool parseAnnotation() {
    uint32_t Position = Lex.position();
    if (Lex.consume(".loc")) {
      SourceLine Line{Position, parsePlace()};
      while (Lex.consume(','))
        parseInliningDetail(Line);
      if (!isInInlineAssembly(Position))
        M.SourceLines.push_back(Line);
    } else if (Lex.consume(".file")) {
      uint32_t File = number();
      // A folder may come before the name, and a time and a size after it.
      while (Lex.at(TokenKind::String))
        M.SourceFiles[File] = Lex.take().trim('"');
      while (Lex.consume(','))
        Lex.take();
    } else if (Lex.consume(".pragma")) {
      StringRef Text = Lex.peek().Text.trim('"');
      if (uint32_t Mask = 0;
          Text.consume_front("used_bytes_mask") && !Text.trim().getAsInteger(0, Mask))
        B.UsedBytes = Mask;
      Lex.skipPast(';');
    } else {
      return false;
    }
    return true;
  }

  SourcePlace parsePlace() { return {number(), number(), number()}; }

  void parseInliningDetail(SourceLine &Line) {
    if (Lex.consume("inlined_at")) {
      Line.InlinedAt = parsePlace();
    } else if (Lex.consume("function_name")) {
      Lex.take();
      if (Lex.consume('+'))
        number();
    } else {
      Lex.failExpecting("`inlined_at` or `function_name`");
    }
  }

  void parseDefinition() {
    bool IsExtern = Lex.consume(".extern");
    for (StringRef Linkage : {".visible", ".weak", ".common"})
      Lex.consume(Linkage);
    std::optional<Space> In = declaredSpace(Lex.peek().Text);
    if (In && In != Space::Local && In != Space::Param) {
      Lex.take();
      parseVariables(B, *In, IsExtern);
    } else if (Lex.consume(".entry")) {
      parseFunction(/*IsKernel=*/true);
    } else if (Lex.consume(".func")) {
      parseFunction(/*IsKernel=*/false);
    } else {
      Lex.failExpecting("a directive that the simulator knows");
    }
  }

  /// The name comes after the results but must outlast their scope, so it is declared first.
  uint32_t declareFunction() {
    uint32_t Start = Lex.position();
    if (Lex.at('('))
      Lex.skipPast(')');
    StringRef Name = Lex.expect(TokenKind::Word, "a function's name");
    if (!Lex.error())
      Lex.rewind(Start);
    if (std::optional<Symbol> S = B.Symbols.find(Name); S && S->Is == Symbol::Kind::Function)
      return S->Index;
    uint32_t Index = M.Functions.size();
    B.Symbols.declare(Name, {.Is = Symbol::Kind::Function, .Index = Index});
    M.Functions.emplace_back().Name = Name;
    return Index;
  }

  void parseFunction(bool IsKernel) {
    Function &Declared = M.Functions[declareFunction()];
    Function F{.Name = Declared.Name, .IsKernel = IsKernel};
    FunctionBuilder Builder(B, F);
    if (!IsKernel)
      parseParameters(Builder, /*AreResults=*/true);
    Lex.expect(TokenKind::Word, "a function's name");
    parseParameters(Builder, /*AreResults=*/false);
    while (Lex.at(TokenKind::Directive))
      parseFunctionAttribute(F);
    bool HasBody = !Lex.consume(';');
    if (HasBody && !Declared.Code.empty())
      Lex.fail("function `" + F.Name + "` is defined twice");
    if (HasBody)
      parseBody(Builder);
    Builder.finish();
    M.RelaxesVolatileShared |= !Lex.error() && waitsOnVolatileShared(F);
    if (Declared.Code.empty())
      Declared = std::move(F);
  }

  Dim3 parseShape() {
    auto Extent = [&] { return static_cast<uint32_t>(parseInteger(Lex, 1, 1 << 16)); };
    return {Extent(), Lex.consume(',') ? Extent() : 1, Lex.consume(',') ? Extent() : 1};
  }

  void parseFunctionAttribute(Function &F) {
    if (Lex.consume(".reqntid"))
      F.RequiredBlock = parseShape();
    else if (Lex.consume(".maxntid"))
      F.MaxBlock = parseShape();
    else if (Lex.consume(".reqnctapercluster"))
      F.RequiredCluster = parseShape();
    else if (Lex.consume(".minnctapersm") || Lex.consume(".maxnctapersm") ||
             Lex.consume(".maxnreg") || Lex.consume(".maxclusterrank") ||
             Lex.consume(".abi_preserve") || Lex.consume(".abi_preserve_control"))
      number();
    else if (!Lex.consume(".explicitcluster") && !Lex.consume(".noreturn") && !parseAnnotation())
      Lex.failExpecting("an attribute that the simulator knows");
  }

  void parseBody(FunctionBuilder &Builder) {
    M.SourceLines.push_back({Lex.position()});
    Lex.expect('{');
    Builder.openScope();
    Builder.F.Code.reserve(estimateInstructions());
    uint32_t Position = Lex.position();
    while (Builder.depth() > 1 && !Lex.error()) {
      Position = Lex.position();
      if (Lex.at(TokenKind::Directive))
        parseBodyDirective(Builder);
      else if (Lex.consume('{'))
        Builder.openScope();
      else if (Lex.consume('}'))
        Builder.closeScope();
      else if (!Lex.consume(';'))
        parseStatement(Builder);
    }
    Builder.F.Code.emplace_back(makeReturn()).Position = Position;
  }

  /// Only a hint: compilers put nothing but a function's closing brace at the start of a line.
  size_t estimateInstructions() const {
    StringRef Rest = M.Text.substr(Lex.position());
    size_t End = Rest.find('}', 1);
    while (End != StringRef::npos && Rest[End - 1] != '\n')
      End = Rest.find('}', End + 1);
    return Rest.substr(0, End).count(';') + 1;
  }

  void parseBodyDirective(FunctionBuilder &Builder) {
    if (Lex.consume(".reg"))
      return parseRegisters(Builder);
    if (parseAnnotation())
      return;
    std::optional<Space> In = declaredSpace(Lex.peek().Text);
    if (!In)
      return Lex.failExpecting("a directive that the simulator knows");
    Lex.take();
    if (In == Space::Local || In == Space::Param)
      parseFrameVariables(Builder, *In);
    else
      parseVariables(B, *In, /*IsExtern=*/false);
  }

  void parseStatement(FunctionBuilder &Builder) {
    uint32_t Position = Lex.position();
    if (Lex.at('@'))
      return parseInstruction(Builder, Position, "");
    StringRef Word = Lex.expect(TokenKind::Word, "an instruction");
    if (Lex.consume(':'))
      parseLabelled(Builder, Word);
    else if (!Lex.error())
      parseInstruction(Builder, Position, Word);
  }

  void parseInstruction(FunctionBuilder &Builder, uint32_t Position, StringRef Word) {
    decodeInstruction(Builder, Position, Word);
    B.UsedBytes.reset();
  }

  void parseLabelled(FunctionBuilder &Builder, StringRef Label) {
    if (Lex.consume(".callprototype") || Lex.consume(".calltargets"))
      return Lex.skipPast(';');
    if (!Lex.consume(".branchtargets"))
      return Builder.defineLabel(Label);
    std::vector<StringRef> Targets;
    do
      Targets.push_back(Lex.expect(TokenKind::Word, "a label"));
    while (Lex.consume(','));
    Builder.defineJumpTable(Label, Targets);
    Lex.expect(';');
  }

  Module &M;
  ModuleBuilder B;
  Lexer &Lex;
  /// Of the latest `.loc`.
  uint32_t LastPlace = 0;
  bool WasInInlineAssembly = false;
};

} // namespace

std::optional<SyntaxError> parseModule(Module &M, DecodeOptions Options) {
  return Parser(M, Options).parse();
}

} // namespace lanesmith::sim
