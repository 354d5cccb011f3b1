// The fixed text of repro.cu: what comes before the launch's tables, and what comes after.

static constexpr llvm::StringRef Declarations = R"cu(//
//   nvcc -o repro repro.cu -ldl && ./repro
//
// It exits with 1 on a wrong value, a fault or a hang, 0 if all is right, and 2 if CUDA is
// unusable. It runs the PTX below or the cubin that was made from it, whichever the driver loads
// first; `./repro FILE` runs that cubin or PTX instead.

#include <cuda.h>
#include <dlfcn.h>
#include <unistd.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

// `count` numbers of `size` bytes: floats with that many `fraction` bits, or else integers.
struct Span { const char *name; size_t offset, count; int size, fraction; };
// Contents are little-endian words in hexadecimal; `3*00ff` is three words of two bytes.
// A number in a span may also be any NaN for a NaN, or anything from `least` to `most`.
struct Buffer { const char *name, *initial, *expected, *least, *most; std::vector<Span> spans; };
// What cuTensorMapEncodeTiled takes or, with `im2col`, cuTensorMapEncodeIm2col.
struct TensorMap {
  int rank, type, swizzle, fill, im2col;
  cuuint64_t extents[5], strides[4];
  cuuint32_t box[5], steps[5];
  int lower[3], upper[3];
};
// An address in a buffer, a `map` of the tensor there, or with -1 for the buffer, these `bytes`.
struct Argument { int buffer; size_t offset; const char *bytes; TensorMap map; };
struct Kernel {
  const char *entry;
  unsigned grid[3], block[3], cluster[3], shared;
  std::vector<Argument> arguments;
};
)cu";

static constexpr llvm::StringRef Harness = R"cu(
using Bytes = std::vector<uint8_t>;

static Bytes decode(const char *text) {
  Bytes bytes;
  std::istringstream words(text ? text : "");
  for (std::string word; words >> word;) {
    size_t star = word.find('*'), count = star == word.npos ? 1 : std::stoul(word);
    std::string digits = star == word.npos ? word : word.substr(star + 1);
    uint64_t value = std::stoull(digits, nullptr, 16);
    while (count--) bytes.insert(bytes.end(), (uint8_t *)&value, (uint8_t *)&value + digits.size() / 2);
  }
  return bytes;
}

struct Number {
  Number(const Bytes &from, size_t at, const Span &span) : size(span.size) {
    memcpy(&bits, &from[at], size);
    int64_t sign = 1ull << (8 * size - 1), magnitude = bits & ~sign, negative = bits & sign;
    order = !negative ? magnitude : span.fraction ? -1 - magnitude : magnitude | (0ull - sign);
    if (!span.fraction) { text = std::to_string(order); return; }
    int64_t one = 1ll << span.fraction, exponent = magnitude / one, top = (sign - 1ull) / one;
    double value = exponent == top ? (magnitude % one ? NAN : INFINITY)
                 : ldexp(magnitude % one + (exponent ? one : 0), exponent + !exponent - top / 2 - span.fraction);
    nan = std::isnan(value);
    char digits[32];
    snprintf(digits, sizeof digits, "%.*g", size == 8 ? 17 : 9, negative ? -value : value);
    text = digits;
  }
  void print(const char *before) const { printf("%s%s (0x%0*llx)", before, text.c_str(), 2 * size, bits); }

  unsigned long long bits = 0;
  int size;
  int64_t order;  // rises with the value; -0 comes just before +0
  bool nan = false;
  std::string text;
};

static size_t wrong = 0;

static void compare(const Buffer &buffer, const Bytes &final) {
  Bytes expected = decode(buffer.expected);
  Bytes least = buffer.least ? decode(buffer.least) : expected;
  Bytes most = buffer.most ? decode(buffer.most) : expected;
  const Span byte = {buffer.name, 0, 0, 1, 0}, *span;
  auto next = buffer.spans.begin();
  for (size_t at = 0; at < expected.size(); at += span->size) {
    while (next != buffer.spans.end() && at >= next->offset + next->count * next->size) ++next;
    span = next != buffer.spans.end() && at >= next->offset ? &*next : &byte;
    if (!memcmp(&final[at], &expected[at], span->size)) continue;
    Number found(final, at, *span), wanted(expected, at, *span), low(least, at, *span), high(most, at, *span);
    bool bounded = span != &byte && !wanted.nan && low.bits != high.bits;
    if (bounded ? low.order <= found.order && found.order <= high.order : wanted.nan && found.nan) continue;
    if (++wrong > 8) continue;
    printf("%s, %s %zu", span->name, span == &byte ? "byte" : "element", (at - span->offset) / span->size);
    (bounded ? low : wanted).print(": expected ");
    if (bounded) high.print(" to ");
    found.print(", found ");
    puts("");
  }
}

[[noreturn]] static void stop(int status, const std::string &why) {
  puts(why.c_str());
  fflush(stdout);
  _exit(status);  // The driver's own exit would wait for a kernel that hangs.
}

// The driver is loaded at run time, so that this links and starts on a machine without one.
static void *symbol(const char *name) {
  static void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  void *address = driver ? dlsym(driver, name) : nullptr;
  if (!address) stop(2, std::string("CUDA is unusable: ") + dlerror());
  return address;
}
#define QUOTE(name) #name
#define DRIVER(name) ((decltype(&name))symbol(QUOTE(name)))
#define CALL(name, ...) check(DRIVER(name)(__VA_ARGS__), 2, "CUDA is unusable: " #name)

static std::string describe(CUresult result) {
  const char *name = nullptr;
  DRIVER(cuGetErrorName)(result, &name);
  return name ? name : "error " + std::to_string(result);
}

static void check(CUresult result, int status, const std::string &what) {
  if (result != CUDA_SUCCESS) stop(status, what + " ended with " + describe(result));
}

// The PTX may be too new for the driver, and the cubin may be for another GPU.
static CUmodule load() {
  const Bytes image = decode(cubin);
  std::string why = "CUDA is unusable";
  for (bool isCubin : {cubinFirst, !cubinFirst}) {
    CUmodule module;
    if (isCubin && !cubin) continue;
    CUresult result = DRIVER(cuModuleLoadData)(&module, isCubin ? (const void *)image.data() : ptx);
    if (result == CUDA_SUCCESS) return module;
    why += std::string(isCubin ? ": loading the cubin" : ": loading the PTX") + " ended with " + describe(result);
  }
  stop(2, why + "\nAssemble kernel.ptx with a ptxas that suits this driver and GPU, and run `./repro kernel.cubin`.");
}

static Bytes encode(const TensorMap &m, void *start) {
  alignas(128) CUtensorMap map;
  auto type = (CUtensorMapDataType)m.type;
  auto swizzle = (CUtensorMapSwizzle)m.swizzle;
  auto fill = (CUtensorMapFloatOOBfill)m.fill;
  if (m.im2col)
    CALL(cuTensorMapEncodeIm2col, &map, type, m.rank, start, m.extents, m.strides, m.lower, m.upper, m.box[0],
         m.box[1], m.steps, CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle, CU_TENSOR_MAP_L2_PROMOTION_NONE, fill);
  else
    CALL(cuTensorMapEncodeTiled, &map, type, m.rank, start, m.extents, m.strides, m.box, m.steps,
         CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle, CU_TENSOR_MAP_L2_PROMOTION_NONE, fill);
  return Bytes((uint8_t *)&map, (uint8_t *)(&map + 1));
}

static void run(const Kernel &k, CUmodule module, const std::vector<CUdeviceptr> &addresses) {
  std::vector<Bytes> values;
  std::vector<void *> parameters;
  for (const Argument &a : k.arguments) {
    CUdeviceptr address = a.buffer < 0 ? 0 : addresses[a.buffer] + a.offset;
    values.push_back(a.buffer < 0 ? decode(a.bytes)
                     : a.map.rank ? encode(a.map, (void *)address)
                                  : Bytes((uint8_t *)&address, (uint8_t *)(&address + 1)));
  }
  for (Bytes &value : values) parameters.push_back(value.data());

  CUfunction entry;
  CALL(cuModuleGetFunction, &entry, module, k.entry);
  CALL(cuFuncSetAttribute, entry, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, k.shared);
  unsigned ctas = k.cluster[0] * k.cluster[1] * k.cluster[2];
  if (ctas > 8) CALL(cuFuncSetAttribute, entry, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
  int needsCluster = 0;
  DRIVER(cuFuncGetAttribute)(&needsCluster, CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET, entry);
  CUlaunchAttribute cluster = {CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};
  cluster.value.clusterDim = {k.cluster[0], k.cluster[1], k.cluster[2]};
  CUlaunchConfig config = {k.grid[0], k.grid[1], k.grid[2], k.block[0], k.block[1], k.block[2],
                           k.shared, nullptr, &cluster, ctas > 1 || needsCluster};
  CALL(cuLaunchKernelEx, &config, entry, parameters.data(), nullptr);

  CUresult result;
  for (int waited = 0; (result = DRIVER(cuStreamQuery)(nullptr)) == CUDA_ERROR_NOT_READY; usleep(1000))
    if (++waited > 30000) stop(1, std::string("kernel ") + k.entry + " did not end in 30 s");
  // Other errors, such as those of ECC, are the machine's and not the kernel's.
  bool fault = result == CUDA_ERROR_ILLEGAL_ADDRESS || result == CUDA_ERROR_LAUNCH_TIMEOUT ||
               result == CUDA_ERROR_ASSERT ||
               (result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_LAUNCH_FAILED);
  check(result, fault ? 1 : 2, std::string("kernel ") + k.entry);
}

int main(int argc, char **argv) {
  std::ostringstream file;
  if (argc > 1 && !(file << std::ifstream(argv[1], std::ios::binary).rdbuf()))
    stop(2, std::string("cannot read ") + argv[1]);
  CUdevice device;
  CUcontext context;
  CUmodule module;
  // Each of these hides how a kernel ended, or has the driver ignore cubins.
  for (const char *name : {"CUDA_LAUNCH_BLOCKING", "CUDA_DEVICE_WAITS_ON_EXCEPTION",
                           "CUDA_ENABLE_COREDUMP_ON_EXCEPTION", "CUDA_FORCE_PTX_JIT"})
    unsetenv(name);
  CALL(cuInit, 0);
  CALL(cuDeviceGet, &device, 0);
  CALL(cuDevicePrimaryCtxRetain, &context, device);
  CALL(cuCtxSetCurrent, context);
  if (argc > 1) CALL(cuModuleLoadData, &module, file.str().c_str());
  else module = load();

  std::vector<CUdeviceptr> addresses(buffers.size());
  std::vector<Bytes> contents;
  for (size_t i = 0; i < buffers.size(); ++i) {
    contents.push_back(decode(buffers[i].initial));
    CALL(cuMemAlloc, &addresses[i], contents[i].size() + contents[i].empty());
    CALL(cuMemcpyHtoD, addresses[i], contents[i].data(), contents[i].size());
  }
  for (const Kernel &k : kernels) run(k, module, addresses);
  for (size_t i = 0; i < buffers.size(); ++i) {
    CALL(cuMemcpyDtoH, contents[i].data(), addresses[i], contents[i].size());
    compare(buffers[i], contents[i]);
  }
  stop(wrong ? 1 : 0, wrong ? "wrong values: " + std::to_string(wrong) : "all values are right");
}
)cu";
