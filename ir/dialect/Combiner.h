#pragma once

#include "ir/dialect/Lane.h"

namespace lanesmith::lane {

/// The named combiners of a reduction. Each takes the next operand, or the next two.
using Combiners = llvm::SmallVector<Combiner, 2>;

/// Whether it takes a value and an index, and breaks ties towards the lower signed index.
inline bool isIndexed(Combiner C) { return C == Combiner::ArgMin || C == Combiner::ArgMax; }
inline bool isFloatOnly(Combiner C) { return C >= Combiner::AddF && C <= Combiner::MaximumF; }
/// `affine` composes the maps x -> a * x + b, given as the pair of a and b. It does not commute.
inline unsigned numOperandsOf(Combiner C) { return isIndexed(C) || C == Combiner::Affine ? 2 : 1; }
bool isMinOrMax(Combiner C);

/// Whether `Named` takes exactly operands with these element types.
bool fits(llvm::ArrayRef<Combiner> Named, llvm::ArrayRef<mlir::Type> Elements);

/// For each operand, the scalar that changes no result.
llvm::SmallVector<mlir::TypedAttr> identitiesOf(llvm::ArrayRef<Combiner> Named,
                                                mlir::TypeRange Operands);

/// Whether every architecture has an atomic instruction for it.
bool hasAtomic(Combiner C, mlir::Type Element);

/// Applies a combiner that is one arith op, to scalars, vectors or tensors.
mlir::Value combine(mlir::OpBuilder &B, mlir::Location Loc, Combiner C, mlir::Value Left,
                    mlir::Value Right);

/// Combines two tuples of scalars or of tensors.
llvm::SmallVector<mlir::Value> combineTuples(mlir::ImplicitLocOpBuilder &B,
                                             llvm::ArrayRef<Combiner> Named, mlir::ValueRange Left,
                                             mlir::ValueRange Right);

mlir::ArrayAttr combinerList(mlir::MLIRContext *Context, llvm::ArrayRef<Combiner> Named);

void buildCombiner(mlir::Region &Body, llvm::ArrayRef<Combiner> Named,
                   llvm::ArrayRef<mlir::Type> Elements, mlir::Location Loc);

/// The names under which `buildCombiner` builds this region, if there are any.
std::optional<Combiners> matchCombiner(mlir::Region &Body);

} // namespace lanesmith::lane
