#include "process/Message.h"

#include "gtest/gtest.h"

namespace lanesmith {
namespace {

struct Sample {
  double Number = 0;
  std::optional<std::string> Text;
  std::vector<std::variant<int, std::vector<uint8_t>>> Mixed;

  bool operator==(const Sample &) const = default;
};

void fields(auto &Visit, Sample &S) { Visit(S.Number, S.Text, S.Mixed); }

TEST(Message, RoundTrips) {
  const std::vector<Sample> Samples = {
      {}, {1.5, std::string("a\0b", 3), {7, std::vector<uint8_t>{0, 255}, std::vector<uint8_t>{}}}};
  EXPECT_EQ(unpackMessage<std::vector<Sample>>(packMessage(Samples)), Samples);
}

TEST(MessageDeathTest, AbortsWhenCutShort) {
  std::string Message = packMessage(std::string("text"));
  Message.pop_back();
  EXPECT_DEATH(unpackMessage<std::string>(Message), "cut short");
}

} // namespace
} // namespace lanesmith
