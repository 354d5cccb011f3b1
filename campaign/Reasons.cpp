#include "campaign/Reasons.h"

#include "ir/layout/Total.h"
#include "support/Escape.h"
#include "triage/Message.h"

namespace json = llvm::json;

namespace lanesmith {

void Reasons::add(llvm::StringRef Message, uint64_t Index) {
  constexpr size_t MostReasons = 100, LongestMessage = 500;
  std::string Form = forJson(normalisedMessage(Message));
  if (ByForm.size() >= MostReasons && !ByForm.contains(Form))
    Message = Form = "other reasons";
  ++ByForm.try_emplace(Form, Reason{forJson(Message.take_front(LongestMessage)), 0, Index})
        .first->second.Programs;
}

std::vector<Reasons::Reason> Reasons::commonestFirst() const {
  std::vector<Reason> All;
  llvm::append_range(All, llvm::make_second_range(ByForm));
  llvm::sort(All, [](const Reason &A, const Reason &B) {
    return std::pair(B.Programs, A.FirstIndex) < std::pair(A.Programs, B.FirstIndex);
  });
  return All;
}

uint64_t Reasons::programs() const {
  return totalOf(llvm::map_range(ByForm, [](const auto &Entry) { return Entry.second.Programs; }));
}

json::Value toJSON(const Reasons &All) {
  json::Object Fields;
  for (const auto &[Form, R] : All.ByForm)
    Fields[Form] =
        json::Object{{"message", R.Message}, {"programs", R.Programs}, {"first", R.FirstIndex}};
  return Fields;
}

bool fromJSON(const json::Value &V, Reasons &All, json::Path Where) {
  const json::Object *Fields = V.getAsObject();
  return Fields && llvm::all_of(*Fields, [&](const auto &Field) {
           Reasons::Reason &R = All.ByForm[Field.first.str()];
           json::ObjectMapper Entry(Field.second, Where);
           return Entry && Entry.map("message", R.Message) && Entry.map("programs", R.Programs) &&
                  Entry.map("first", R.FirstIndex);
         });
}

} // namespace lanesmith
